from dataclasses import replace

import mujoco
import numpy as np
import pytest
from ragdoll_models import in_mujoco, person, standing, thrown

import cleansheet as cs
from cleansheet.errors import InputError
from cleansheet.geometry import quaternions as q
from cleansheet.motion import Clip, Skeleton
from cleansheet.motion import humanoid as h
from cleansheet.physics.ragdoll import Box, Capsule, Link, Push, Ragdoll, simulate_ragdoll, stairs

ORIGIN = (0.0, 0.0, 0.0)
ROD = (Capsule(ORIGIN, (0.0, 0.0, 0.5), 0.03),)
HOOK = Link("hook", -1, (0.0, 2.0, 0.0), (Capsule(ORIGIN, (0.0, 0.01, 0.0), 0.03),), 1.0)
SLED = Link(
    "sled", -1, (0.0, 0.05, 0.0), tuple(Capsule((x, 0, -0.3), (x, 0, 0.3), 0.05) for x in (-0.3, 0.3)), 5.0
)


def hung(*links, **options):
    doll = Ragdoll([HOOK, *links], ground=None, **options)
    doll.pin(np.arange(len(links) + 1) == 0, doll.positions, doll.rotations)
    return doll


def tailed():
    """A body that sways from side to side for a second and stops, with a tail of four bones."""
    names = ["Body", *(f"Tail{n}" for n in range(4))]
    tips = np.zeros((5, 3))
    tips[4] = 0.0, 0.0, -0.15
    skeleton = Skeleton(names, range(-1, 4), [(0, 1, 0), *[(0, 0, -0.15)] * 4], tips=tips)
    sway = 0.3 * np.sin(np.pi * np.minimum(np.arange(120) / 30, 1.0)) ** 2
    return Clip.from_root(
        skeleton, np.outer(sway, (1, 0, 0)) + skeleton.offsets[0], q.identity(120, 5), fps=30
    )


@pytest.mark.parametrize("strength", [0.0, 1.0])
def test_free_flight_conserves_momentum(strength):
    links = person()
    doll = thrown(links, ground=None)
    doll.set_strength(strength)
    doll.drive(q.from_rotvec(np.random.default_rng(0).normal(0, 0.6, (len(links), 3))))
    doll.push(len(links) - 1, (8.0, 3.0, -5.0))
    linear, angular = doll.momentum()
    doll.advance(480)
    weight = np.array([0.0, -9.81 * sum(link.mass for link in links), 0.0])
    assert np.linalg.norm(doll.momentum()[0] - 2.0 * weight - linear) < 1e-4 * np.linalg.norm(linear)
    assert np.linalg.norm(doll.momentum()[1] - angular) < 1e-4 * np.linalg.norm(angular)


@pytest.mark.parametrize("options", [{}, {"drift": "projection", "iterations": 2}])
def test_joints_stay_within_a_millimetre_down_the_stairs(options):
    doll = thrown(person(), boxes=stairs(12, top=(0.0, 0.0, 0.3), rise=0.22), ground=-2.64, **options)
    for _ in range(1200):
        doll.advance()
        assert doll.widest_gap() < 1e-3
    assert -2.64 < doll.centre[1] < -0.8


@pytest.mark.parametrize("sideways", [0.0, 1.0])
def test_a_double_pendulum_follows_mujoco_for_two_seconds(sideways):
    links = Link("upper", 0, ORIGIN, ROD, 2.0), Link("lower", 1, (0.0, 0.0, 0.5), ROD, 1.0)
    doll = hung(*links, step=0.001)
    turns = q.from_rotvec([ORIGIN, (0.6, 0, 0), (0.6, 0, 0)])
    turns[2] = q.multiply(turns[1], q.from_rotvec((0, sideways, 0)))
    doll.place([HOOK.offset, HOOK.offset, HOOK.offset + q.rotate(turns[1], (0, 0, 0.5))], turns)
    model = in_mujoco(doll.links, 0.001, hung=True, balls=True)
    model.opt.integrator = mujoco.mjtIntegrator.mjINT_RK4
    data = mujoco.MjData(model)
    data.qpos[:] = np.roll([turns[1], q.from_rotvec((0, sideways, 0))], 1, axis=1).ravel()
    ours, theirs = [], []
    for _ in range(40):
        doll.advance(50)
        mujoco.mj_step(model, data, 50)
        mujoco.mj_kinematics(model, data)
        ours.append(doll.positions[2] + q.rotate(doll.rotations[2], (0, 0, 0.5)))
        theirs.append(data.xpos[3] + data.xmat[3].reshape(3, 3) @ (0, 0, 0.5))
    error = np.linalg.norm(np.subtract(ours, theirs), axis=1).max()
    print(f"The tip strays {error * 1e3:.1f} mm from MuJoCo's.")
    assert np.ptp(theirs, axis=0)[2] > 1.0
    assert error < 0.01


@pytest.mark.parametrize(("count", "last_mass"), [(30, 0.1), (10, 10.0)])
def test_a_long_or_weighted_chain_swings_without_gaining_energy(count, last_mass):
    rod = (Capsule(ORIGIN, (0.0, 0.0, 0.1), 0.01),)
    masses = [*[0.1] * (count - 1), last_mass]
    chain = hung(*(Link(f"link{n}", n, (0, 0, 0.1 * (n > 0)), rod, mass) for n, mass in enumerate(masses)))
    centres, gaps = [chain.centre], []
    for _ in range(1200):
        chain.advance()
        centres.append(chain.centre)
        gaps.append(chain.widest_gap())
    assert np.max(centres, axis=0)[1] <= centres[0][1] and np.min(centres, axis=0)[2] < -0.6
    assert max(gaps) < 1e-3


def test_a_slide_stops_where_coulomb_says():
    doll = Ragdoll([SLED], friction=0.5)
    doll.push(0, (9.0, 0.0, 12.0))
    doll.advance(480)
    assert doll.centre[::2] == pytest.approx(np.array([0.6, 0.8]) * 3.0**2 / (2 * 0.5 * 9.81), rel=0.02)
    assert doll.touching.all()


@pytest.mark.parametrize(("friction", "slides"), [(0.45, True), (0.65, False)])
def test_a_ramp_holds_only_below_the_angle_of_friction(friction, slides):
    tilt = q.from_rotvec((0.5, 0.0, 0.0))
    doll = Ragdoll([SLED], boxes=[Box(ORIGIN, (4, 1, 20), tuple(tilt))], ground=None, friction=friction)
    start = q.rotate(tilt, (0.0, 0.55, 0.0))
    doll.place([start], [tilt])
    doll.advance(240)
    expected = 0.5 * 9.81 * (np.sin(0.5) - friction * np.cos(0.5)) * slides
    assert np.linalg.norm(doll.centre - start) == pytest.approx(expected, abs=0.01)


def test_a_motor_sags_by_its_load_over_its_stiffness_and_a_limit_stops_a_limp_joint():
    arm = Link("arm", 0, ORIGIN, ROD, 2.0, low=(-1, 0, 0), high=(0.7, 0, 0), stiffness=100.0, damping=10.0)
    doll, weak = hung(arm), hung(replace(arm, torque=1.0))
    doll.advance(480)
    weak.advance(2400)
    assert q.to_rotvec(doll.rotations[1]) == pytest.approx((2.0 * 9.81 * 0.25 / 100.0, 0, 0), abs=1e-3)
    doll.set_strength(0.0)
    doll.push(1, (3.0, 0.0, 0.0))
    doll.advance(480)
    for fallen in (doll, weak):
        assert q.to_rotvec(fallen.rotations[1]) == pytest.approx((0.7, 0, 0), abs=5e-3)


def test_a_grasp_bears_the_body_until_it_is_released():
    links = person()
    doll, hand = thrown(links, ground=None), [link.name for link in links].index("LeftHand")
    place = doll.positions[hand]
    doll.grasp(hand, ORIGIN, place)
    doll.advance(480)
    twin = doll.copy()
    twin.release(hand)
    twin.advance(240)
    doll.advance(240)
    assert doll.positions[hand] == pytest.approx(place, abs=2e-3)
    assert twin.positions[hand, 1] < place[1] - 2.0


def test_a_limp_person_comes_to_rest_on_the_ground_with_human_knees():
    clip = simulate_ragdoll(
        standing(at=(3, 0, 1)), limp=0, duration=5, pushes=[Push(0, "Spine2", (10, 0, 40))]
    )
    positions = clip.world_positions()
    assert clip.skeleton is h.standard_skeleton()
    assert positions[0] == pytest.approx(standing(at=(3, 0, 1)).world_positions()[0])
    assert positions[-1, h.HEAD, 1] < 0.3 and positions[-1, h.HEAD, 2] > 1.5
    assert positions[:, : h.BODY, 1].min() > -0.01
    assert np.abs(positions[-1] - positions[-10]).max() < 0.01
    assert (clip.translations[:, 1:] == clip.skeleton.offsets[1:]).all()
    knees = np.degrees(q.to_rotvec(clip.rotations[:, h.SHIN]))
    assert knees[..., 0].min() > -3 and knees[..., 0].max() < 133 and np.abs(knees[..., 1:]).max() < 1


def test_a_loose_tail_hangs_and_swings_while_the_body_keeps_its_animation():
    clip = tailed()
    limp, firm = (simulate_ragdoll(clip, loose=["Tail0"], strength=s).world_positions() for s in (0.0, 20.0))
    assert limp[:, :2] == pytest.approx(clip.world_positions()[:, :2])
    assert limp[-1, 4, 1] < 0.65
    assert np.abs(limp[:, 4, 0] - limp[:, 0, 0]).max() > 0.1
    assert np.abs(firm - clip.world_positions()).max() < 0.01


def test_a_captured_walk_is_followed_until_it_goes_limp(data):
    clip = cs.load(data / "cmu" / "amc" / "16_15.amc")
    result = simulate_ragdoll(clip, pinned=["Hips"], limp=1.5).world_positions()
    errors = np.linalg.norm(result - clip.world_positions(), axis=2)
    assert errors[clip.times < 1.5].mean() < 0.04
    assert result[-1, :, 1].max() < 0.7


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pinned": ["Tial0"]}, "nearest names are Tail0"),
        ({"pushes": [Push(9.0, "Body", (1, 0, 0))]}, "time must be between"),
        ({"pushes": [Push(0.0, "Body", (np.nan, 0, 0))]}, "must be a number"),
        ({"pushes": [Push(0.0, "Tail3", (1e9, 0, 0))]}, "diverged"),
        ({"iterations": 0}, "iterations"),
        ({"drift": "springs"}, "impulses or projection"),
        ({"strength": -1}, "strength"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        simulate_ragdoll(tailed(), **options)


def test_a_skeleton_with_no_bones_is_refused():
    with pytest.raises(InputError, match="No bone"):
        simulate_ragdoll(standing(Skeleton(["A", "B"], [-1, 0], np.zeros((2, 3)))))
