"""A humanoid in MuJoCo, moved only by gravity, the ground and the servos in its joints.

The simulation is in pitch coordinates, Y up, and each link's frame is that of its skeleton joint.
"""

from dataclasses import dataclass, replace
from typing import Any

import mujoco
import numpy as np

from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.body import with_bodies
from cleansheet.motion.clip import Clip
from cleansheet.motion.mass import GRAVITY, segment_masses
from cleansheet.motion.shape import PARTS, Shape, standard_shape
from cleansheet.motion.skeleton import Skeleton
from cleansheet.physics.joints import HINGES, SIDES, hanging
from cleansheet.physics.kinematics import placed_bodies

STEP = 0.005  # s
STANDARD_MASS = 85.0  # kg, a professional keeper
ROOT = 7
"""How many numbers of a `qpos` place the hips: a position, and a `wxyz` quaternion. Angles follow."""

MARKERS = (
    *("head", "chest"),
    *(f"{side}_{part}" for part in ("shoulder", "palm", "knee", "heel", "toe") for side in SIDES),
)
READINGS = (*MARKERS, "centre_of_mass", "chest_left", "chest_forward", "hips_left", "hips_forward")
"""What the sensors give, three numbers each: world positions, then unit vectors."""

_STUD_FRICTION = 1.2
_KIT_FRICTION = 0.7
_STUD_SOFTNESS = 0.012  # s, the time constant of a boot's contact
_FLESH_SOFTNESS = 0.05  # s
_ARM_SOFTNESS = 0.028  # s: an arm is light, and has to bear the trunk when he lands on it
_LIMIT_SOFTNESS = 0.01  # s
_ARMATURE = 0.02  # kg·m², which keeps light links steady under stiff servos
_TRUNK_SHARES = {"pelvis": 0.1117, "belly": 0.1633, "chest": 0.1596}  # of body mass, de Leva (1996)
_GIRDLE_SHARE = 0.012  # of body mass, which each shoulder takes from the chest
_HEEL = 0.05  # m behind the ankle
_SOLE_HALF_WIDTHS = (0.02, 0.032)  # m, at the heel and the ball of the foot

# The spine and the neck each bend at one pivot, so these joints ride on another's link.
_CARRIED_BY = {h.SPINE: h.HIPS, h.CHEST: h.SPINE1, h.NECK: h.SPINE1, **dict(zip(h.TOE, h.FOOT, strict=True))}
_TOUCHING = (
    *(("left_thigh", "right_thigh"), ("left_shin", "right_shin"), ("left_foot", "right_foot")),
    *(("left_forearm", "right_forearm"), ("left_palm", "right_palm")),
    *(
        (f"{side}_{part}", other.format(same=side, other=SIDES[1 - index]))
        for index, side in enumerate(SIDES)
        for part, others in (
            ("shin", ("{other}_thigh", "{other}_foot")),
            ("arm", ("head",)),
            ("forearm", ("head", "chest", "{same}_thigh", "{other}_palm")),
            ("palm", ("{same}_thigh",)),
        )
        for other in others
    ),
)


@dataclass(frozen=True, eq=False)
class Body:
    """A compiled MuJoCo model, and the standard skeleton that it was built from."""

    skeleton: Skeleton
    mass: float
    size: float
    """Its height over the standard height."""
    model: Any
    shape: Shape | None = None
    """Its flesh, if that is not an athlete's."""
    strength: float = 1.0
    """Its peak torques, over those of a professional of its size."""


def _keep_no_log_file() -> None:
    """MuJoCo would leave its warnings in the working folder as well as print them. This is process-wide."""
    settings = mujoco.MjLogConfig.get()
    if settings.logfile == "MUJOCO_LOG.TXT":  # A host that has named its own file keeps it.
        settings.logto_file = False
        settings.set()


_keep_no_log_file()


def build_body(
    standard: Skeleton, *, mass: float = STANDARD_MASS, shape: Shape | None = None, strength: float = 1.0
) -> Body:
    """A body on a standard skeleton's proportions, standing on level ground."""
    size = height_of(standard) / h.STANDARD_HEIGHT
    body = Body(standard, mass, size, None, shape, strength)
    return replace(body, model=describe(body).compile())


def height_of(standard: Skeleton) -> float:
    return float(standard.rest_transforms()[0][h.HEAD, 1] + standard.tips[h.HEAD, 1])


def describe(body: Body) -> Any:
    """The `MjSpec` that a body's model is compiled from, to which more can be added."""
    spec = mujoco.MjSpec()
    spec.compiler.degree = False
    spec.option.timestep = STEP
    spec.option.gravity = (0.0, -GRAVITY, 0.0)
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.option.tolerance = 1e-6
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_ISLAND
    spec.worldbody.add_geom(
        name="ground", type=mujoco.mjtGeom.mjGEOM_PLANE, size=(20, 20, 1), quat=(1, -1, 0, 0), contype=0
    )
    links = _Links(spec, h.without_fingers(body.skeleton), body.size)
    _add_servos(spec, links, body.mass / STANDARD_MASS, body.strength)
    _add_flesh(spec, links, body.mass, body.shape)
    _add_sensors(spec, links, body.shape)
    return spec


def to_clip(body: Body, qpos: Floats, *, fps: float, name: str = "") -> Clip:
    """Simulated poses (frames, qpos) as a clip on the body's skeleton, without fingers."""
    skeleton = h.without_fingers(body.skeleton)
    poses = placed_bodies(np.array(qpos), skeleton.offsets, skeleton.tips[h.TOE[0], 2])
    still = Clip.from_root(skeleton, np.zeros(3), quaternions.identity(len(qpos), h.BODY), fps=fps)
    rotations = quaternions.continuous(with_bodies(still, poses).rotations)
    return Clip.from_root(skeleton, qpos[:, :3], rotations, fps=fps, name=name)


class _Links:
    """The rigid links of a model under construction, found by skeleton joint."""

    def __init__(self, spec: Any, skeleton: Skeleton, size: float) -> None:
        self.skeleton, self.size = skeleton, size
        self.rest = skeleton.rest_transforms()[0]
        self._links = {h.HIPS: spec.worldbody.add_body(name=h.ROLES[h.HIPS], pos=self.rest[h.HIPS])}
        self._links[h.HIPS].add_freejoint()
        for joint in sorted({hinge.joint for hinge in HINGES}):
            parent, place = self.at(int(h.PARENTS[joint]), skeleton.offsets[joint])
            turn = hanging(joint) if joint in h.ARM else quaternions.identity()
            self._links[joint] = parent.add_body(name=h.ROLES[joint], pos=place, quat=np.roll(turn, 1))

    def __getitem__(self, joint: int) -> Any:
        return self._links[_CARRIED_BY.get(joint, joint)]

    def at(self, joint: int, points: Floats) -> tuple[Any, Floats]:
        """The link that carries `joint`, and `points` of the joint's frame in that link's."""
        return self[joint], points + self.rest[joint] - self.rest[_CARRIED_BY.get(joint, joint)]


def _add_servos(spec: Any, links: _Links, weight: float, strength: float) -> None:
    # Strength goes with a muscle's cross-section and lever; gains keep the standard body's sag and lag.
    strength *= weight ** (2 / 3) * links.size
    gain, pace = weight * links.size, np.sqrt(links.size)
    for hinge in HINGES:
        torque = hinge.torque * strength
        links[hinge.joint].add_joint(
            name=hinge.name,
            pos=-0.5 * links.skeleton.offsets[h.HEAD] * (hinge.joint == h.HEAD),
            axis=quaternions.rotate(quaternions.inverse(hanging(hinge.joint)), hinge.axis),
            range=np.radians(hinge.degrees),
            damping=torque * pace / hinge.speed,
            armature=_ARMATURE * gain * links.size,
            solref_limit=(_LIMIT_SOFTNESS, 1.0),
            solimp_limit=(0.97, 0.99, 0.01, 0.5, 2.0),
        )
        servo = spec.add_actuator(
            name=hinge.name,
            target=hinge.name,
            trntype=mujoco.mjtTrn.mjTRN_JOINT,
            forcerange=(-torque, torque),
        )
        servo.set_to_position(kp=hinge.stiffness * gain, kv=hinge.damping * gain * pace)


def _add_flesh(spec: Any, links: _Links, mass: float, shape: Shape | None = None) -> None:
    shape, shares = shape or standard_shape(links.skeleton), segment_masses(links.skeleton)[:, 3]
    for name, joint, ends, radius in zip(PARTS, shape.joints, shape.ends, shape.radii, strict=True):
        share = _TRUNK_SHARES.get(name, shares[joint] / np.count_nonzero(shape.joints == joint))
        share -= 2 * _GIRDLE_SHARE * (name == "chest")
        link, points = links.at(joint, ends)
        flesh = _add_capsule(link, name, points, radius, mass=share * mass, contype=int(joint not in h.FOOT))
        if joint in (*h.ARM, *h.FOREARM):
            flesh.solref[0] = _ARM_SOFTNESS
    for side, name in enumerate(SIDES):
        ends, radius = np.outer((0.3, 0.8), links.skeleton.offsets[h.ARM[side]]), 0.05 * links.size
        _add_capsule(
            links[h.SHOULDER[side]], f"{name}_girdle", ends, radius, mass=_GIRDLE_SHARE * mass, contype=0
        )
    for side, foot in enumerate(h.FOOT):
        radius = max(links.rest[h.TOE[side], 1], 0.015 * links.size)  # Some rigs have a toe on the ground.
        for edge, across in (("inner", -h.OUTWARD[side]), ("outer", h.OUTWARD[side])):
            ends = _sole(links, side) + across * links.size * np.outer(_SOLE_HALF_WIDTHS, (1.0, 0.0, 0.0))
            ends[:, 1] += radius - links.rest[h.TOE[side], 1]
            stud = _add_capsule(links[foot], f"{SIDES[side]}_{edge}_sole", ends, radius, mass=0.0, contype=1)
            stud.friction[0], stud.solref[0] = _STUD_FRICTION, _STUD_SOFTNESS
    for first, second in _TOUCHING:
        spec.add_pair(geomname1=first, geomname2=second, condim=1)


def _add_capsule(link: Any, name: str, ends: Floats, radius: float, *, mass: float, contype: int) -> Any:
    """A capsule that meets the ground if `contype` is 1, and others only as `_TOUCHING` lists."""
    capsule = link.add_geom(
        name=name,
        type=mujoco.mjtGeom.mjGEOM_CAPSULE,
        fromto=ends.ravel(),
        size=(radius, 0.0, 0.0),
        mass=mass,
        contype=contype,
        conaffinity=0,
        priority=1,
    )
    capsule.friction[0], capsule.solref[0] = _KIT_FRICTION, _FLESH_SOFTNESS
    return capsule


def _sole(links: _Links, side: int) -> Floats:
    """The heel and the ball of a foot, in its frame. It rolls on the toe joint, which so stays put."""
    toe = links.skeleton.offsets[h.TOE[side]]
    return np.array([(toe[0], toe[1], -_HEEL * links.size), toe])


def _add_sensors(spec: Any, links: _Links, shape: Shape | None = None) -> None:
    origin, palms = np.zeros(3), (shape or standard_shape(links.skeleton)).palms
    places = {"head": (h.HEAD, 0.4 * links.skeleton.tips[h.HEAD]), "chest": (h.CHEST, origin)}
    for side, name in enumerate(SIDES):
        heel, toe = _sole(links, side)
        places |= {
            f"{name}_shoulder": (h.ARM[side], origin),
            f"{name}_palm": (h.HAND[side], palms[side]),
            f"{name}_knee": (h.SHIN[side], origin),
            f"{name}_heel": (h.FOOT[side], heel),
            f"{name}_toe": (h.FOOT[side], toe),
        }
    sensor, kind = mujoco.mjtSensor, mujoco.mjtObj
    for name in MARKERS:
        link, place = links.at(*places[name])
        link.add_site(name=name, pos=place)
        spec.add_sensor(type=sensor.mjSENS_FRAMEPOS, objtype=kind.mjOBJ_SITE, objname=name)
    spec.add_sensor(type=sensor.mjSENS_SUBTREECOM, objtype=kind.mjOBJ_BODY, objname=links[h.HIPS].name)
    for joint in (h.CHEST, h.HIPS):
        for axis in (sensor.mjSENS_FRAMEXAXIS, sensor.mjSENS_FRAMEZAXIS):
            spec.add_sensor(type=axis, objtype=kind.mjOBJ_XBODY, objname=links[joint].name)
