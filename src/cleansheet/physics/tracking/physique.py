"""A simulated body for any humanoid rig."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

import mujoco
import numpy as np

from cleansheet import files
from cleansheet.errors import InputError, require_number
from cleansheet.geometry.arrays import frozen
from cleansheet.motion import humanoid as h
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip
from cleansheet.motion.fitting import character_rig, fit_shape
from cleansheet.motion.rig import Rig
from cleansheet.motion.shape import PARTS, Shape, standard_shape
from cleansheet.motion.skeleton import Skeleton
from cleansheet.physics.body import STANDARD_MASS, Body, build_body, describe
from cleansheet.physics.joints import NAMES, SIDES
from cleansheet.physics.tracking.angles import ARM_CENTRES, BALLS

Masses = Literal["de-leva", "thesis"]

_HEIGHTS = (0.5, 3.5)  # m
_BUILDS = (5.0, 100.0)  # kg/m², mass over the square of height
_SHOULDER_RANGE = np.radians(125.0)  # from the middle of its range, twist included
_VISCOSITY = 0.1  # of the keeper's, whose joints also stand for how muscle weakens with speed
_SOFTEST = 0.025  # s, a contact's time constant: a limp body lands harder than a keeper, and would sink in
_SHORTEST_CAPSULE = 0.002  # m
# Table 6.1 of the thesis, in kg. Its neck rides with the head, and its three spines on two capsules.
_THESIS = {"pelvis": 10.0, "belly": 15, "chest": 15, "head": 10, "girdle": 2, "arm": 3, "forearm": 2}
_THESIS |= {"thigh": 8, "shin": 5, "foot": 2, "palm": 0.5, "fingers": 0.5}
_ALIASES = {"chest": h.CHEST, "belly": h.SPINE, "pelvis": h.HIPS}


@dataclass(frozen=True, eq=False)
class Physique:
    """A rig's links, colliders, masses, joints and servos, in MuJoCo. Make one with `Physique.of`."""

    rig: Rig
    shape: Shape
    mass: float
    size: float
    """Its height over the built-in keeper's."""
    model: Any = field(repr=False)
    """MuJoCo's, with Y up. Each link has its role's name. Copy it before you change it."""
    _spec: Any = field(repr=False)

    @staticmethod
    def of(
        source: Character | Clip | Skeleton,
        *,
        character: Character | None = None,
        mass: float | None = None,
        masses: Masses = "de-leva",
    ) -> "Physique":
        """Colliders fit the mesh of `source` or of `character`, and with neither, the bones.

        `mass` is 85 kg at 1.88 m by default, scaled by the square of the height. `masses` shares it out.
        """
        if masses not in get_args(Masses):
            raise InputError(f"There are no masses {masses!r}. Use {' or '.join(get_args(Masses))}.")
        if isinstance(source, Character):
            character = source
        rig = character_rig(source) if isinstance(source, Character) else Rig.of(source)
        body = body_for(rig, character, mass=mass)
        spec = describe(body)
        for side in (0, 1):
            _make_ball(spec, side)
        for joint in spec.joints:
            joint.damping = joint.damping * _VISCOSITY
        for geom in spec.geoms:
            geom.solref[0] = min(geom.solref[0], _SOFTEST)
        if masses == "thesis":
            weights = np.array([_THESIS.get(geom.name.split("_")[-1], 0.0) for geom in spec.geoms])
            for geom, weight in zip(spec.geoms, weights, strict=True):
                geom.mass = body.mass * weight / weights.sum()
        return Physique(
            rig, body.shape or standard_shape(rig.standard), body.mass, body.size, spec.compile(), spec
        )

    def joint(self, name: str) -> int:
        """The standard joint meant by a role such as `LeftHand`, by `chest`, or by the rig's own name."""
        own = {self.rig.roles.get(role, role): joint for joint, role in enumerate(h.ROLES[: h.BODY])}
        roles = {role.lower(): joint for joint, role in enumerate(h.ROLES[: h.BODY])} | _ALIASES
        found = own.get(name, roles.get(name.lower().replace("_", "").replace("-", "")))
        if found is None:
            raise InputError(f"There is no body {name!r}. Use chest, {', '.join(h.ROLES[: h.BODY])}.")
        return found

    def write_mjcf(self, path: files.PathLike) -> None:
        """The body and its floor, as a file that MuJoCo loads."""
        files.write_bytes(path, self._spec.to_xml().encode())


def body_for(rig: Rig, character: Character | None, *, mass: float | None = None) -> Body:
    """The keeper's kind of body on a rig's proportions, with the flesh of `character` if he has a mesh."""
    if not _HEIGHTS[0] <= rig.height <= _HEIGHTS[1]:
        raise InputError(
            f"The rig is {rig.height:.2f} m tall, and a simulated body must be {_HEIGHTS[0]} to "
            f"{_HEIGHTS[1]} m. Give the file's units with --units."
        )
    low, high = np.round(np.multiply(_BUILDS, rig.height**2))
    mass = STANDARD_MASS * (rig.height / h.STANDARD_HEIGHT) ** 2 if mass is None else mass
    mass = require_number("mass", mass, low=low, high=high)
    shape = standard_shape(rig.standard) if character is None else fit_shape(character, rig)
    try:
        return build_body(rig.standard, mass=mass, shape=solid(shape, rig.standard))
    except ValueError as error:
        raise InputError(
            "The rig cannot be made into a body, because one of its bones has no length. "
            "Check its roles with `cleansheet info`."
        ) from error


def solid(shape: Shape, standard: Skeleton) -> Shape:
    """`shape` with a length to every capsule, and with legs that do not overlap when he stands."""
    ends, radii = shape.ends.copy(), shape.radii.copy()
    ends[np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) < _SHORTEST_CAPSULE, 1, 0] += 2 * _SHORTEST_CAPSULE
    room = 0.5 * (standard.offsets[h.THIGH[0], 0] - standard.offsets[h.THIGH[1], 0])
    legs = [part.endswith(("thigh", "shin")) for part in PARTS]
    radii[legs] = np.clip(room, 0.5 * radii[legs], radii[legs])
    return replace(shape, ends=frozen(ends), radii=frozen(radii))


def _make_ball(spec: Any, side: int) -> None:
    """Turn a shoulder's three hinges and their servos into one of each."""
    first, *others = (NAMES[index] for index in BALLS[side])
    for name in others:
        spec.delete(spec.actuator(name))
        spec.delete(spec.joint(name))
    spec.body(h.ROLES[h.ARM[side]]).quat = np.roll(ARM_CENTRES[side], 1)
    joint, servo = spec.joint(first), spec.actuator(first)
    joint.name = servo.name = servo.target = f"{SIDES[side]}_shoulder"
    joint.type, joint.range = mujoco.mjtJoint.mjJNT_BALL, (0.0, _SHOULDER_RANGE)
    servo.set_to_orientation(kp=servo.gainprm[0], kv=-servo.biasprm[2])
    servo.forcerange[0] = 0.0
