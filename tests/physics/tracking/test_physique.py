from dataclasses import replace

import mujoco
import pytest

import cleansheet as cs
from cleansheet.keeper.figure import figure
from cleansheet.motion import anatomy, body
from cleansheet.motion import humanoid as h
from cleansheet.physics import Physique
from cleansheet.physics.tracking.angles import angles_of, pose_of, qpos_of

STANDARD = h.standard_skeleton()


def test_the_mjcf_loads_as_the_same_body(tmp_path):
    physique = Physique.of(h.standard_skeleton(1.6), mass=55)
    physique.write_mjcf(tmp_path / "body.xml")
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "body.xml"))
    assert model.body_mass.sum() == pytest.approx(55, rel=1e-3)
    assert model.body_pos == pytest.approx(physique.model.body_pos, abs=1e-5)
    assert model.jnt_range == pytest.approx(physique.model.jnt_range, abs=1e-4)
    assert model.jnt_limited[1:].all()
    assert model.joint("left_shoulder").type == mujoco.mjtJoint.mjJNT_BALL
    assert model.joint("left_knee").type == mujoco.mjtJoint.mjJNT_HINGE


@pytest.mark.parametrize(("masses", "thigh"), [("de-leva", 0.1416), ("thesis", 8 / 96)])
def test_mass_is_shared_by_the_table(masses, thigh):
    model = Physique.of(STANDARD, mass=96, masses=masses).model
    assert model.body_mass.sum() == pytest.approx(96, rel=1e-3)
    assert model.body("LeftUpLeg").mass[0] == pytest.approx(96 * thigh, rel=1e-3)


def test_colliders_fit_the_mesh():
    slim = figure(STANDARD)
    meshes = tuple(replace(mesh, vertices=mesh.vertices * (1.0, 1.0, 1.5)) for mesh in slim.meshes)
    radii = [Physique.of(who).model.geom("belly").size[0] for who in (slim, replace(slim, meshes=meshes))]
    assert radii[1] / radii[0] == pytest.approx(1.5, rel=0.1)


@pytest.mark.parametrize(
    "degrees",
    [
        {"arm_abduct": 90},  # Three hinges would lock here.
        {"arm_abduct": 160, "elbow": 40},
        {
            "left_arm_flex": 170,
            "right_arm_flex": -40,
            "elbow": 120,
            "hip_flex": 100,
            "knee": 120,
            "turn": 150,
        },
    ],
)
def test_a_pose_survives_the_trip_through_mujoco(degrees):
    turns = anatomy.rotations_from_angles(degrees)
    bodies = body.bodies_of(cs.Clip.from_root(h.without_fingers(STANDARD), (1, 2, 3), [turns], fps=1))
    (qpos,), model = qpos_of(bodies, angles_of(bodies[..., :4])), Physique.of(STANDARD).model
    data = mujoco.MjData(model)
    data.qpos[:] = qpos
    mujoco.mj_kinematics(model, data)
    for joint in (*h.FOREARM, *h.HAND, *h.FOOT):
        assert data.body(h.ROLES[joint]).xpos == pytest.approx(bodies[0, joint, 4:], abs=0.02)
    assert pose_of(qpos, STANDARD)[:, 4:] == pytest.approx(bodies[0, :, 4:], abs=0.02)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (cs.Skeleton(["a", "b"], [-1, 0], [(0, 0, 0), (0, 1, 0)]), {}, "Hips"),
        (h.standard_skeleton(18.8), {}, "--units"),
        (STANDARD, {"mass": 2}, "mass must be between"),
        (STANDARD, {"masses": "mine"}, "de-leva or thesis"),
    ],
)
def test_what_cannot_be_a_body_is_refused(source, options, message):
    with pytest.raises(cs.InputError, match=message):
        Physique.of(source, **options)


@pytest.mark.parametrize("name", ["human-male.glb", "human-zombie.glb"])
def test_real_characters_become_bodies(data, name):
    physique = Physique.of(cs.load_character(data / "characters" / name))
    assert physique.model.body_mass.sum() == pytest.approx(physique.mass, rel=1e-3)
