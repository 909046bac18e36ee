"""How his trunk and his head give when a hard shot hits them: two springs, laid over his clip."""

from typing import Annotated

from cleansheet.football.collisions import Hit
from cleansheet.geometry import quat, springs, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record, clear
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import PARTS

_HARD = 6.0  # N·s: a ball of 14 m/s, stopped dead
_HEAD = PARTS.index("head")  # The parts before it are the trunk's.
_TIME = 0.9  # s after which he has shaken it off

# For the back and for the neck. All but one are assumed.
_JOINTS = ((h.SPINE, h.CHEST), (h.NECK, h.HEAD))  # The first and the last that share the bend.
_INERTIA = (1.6, 0.35)  # kg·m² about the first
_HALF_LIFE = (0.13, 0.07)  # s
_FASTEST = (5.0, 10.0)  # rad/s. The back's is a fit: 16 N·s on the head must rock him 1.5 times as far as 8.


class Recoil(Record):
    springs: Annotated[Floats, 2, 2, 3]
    """The rotation vector of the back and of the neck, in the hips' frame, and its velocity."""
    left: float
    """Seconds for which they still act."""


@kernel
def strike(recoil: Recoil, pose: Floats, hit: Hit) -> None:
    """Other parts and softer blows are ignored."""
    impulse = vec.scale(vec.of(hit.impulse), -1.0)
    if hit.what > _HEAD or vec.length(impulse) < _HARD:
        return
    recoil.left = _TIME
    for spring in range(2 if hit.what == _HEAD else 1):
        lever = vec.sub(vec.of(hit.centre), body.position(pose, _JOINTS[spring][0]))
        kick = quat.rotate(quat.inverse(body.rotation(pose, h.HIPS)), vec.cross(lever, impulse))
        spin = vec.step(vec.at(recoil.springs[spring], 1), kick, 1.0 / _INERTIA[spring])
        vec.put(recoil.springs[spring], 1, vec.toward(vec.ZERO, spin, _FASTEST[spring]))


@kernel
def bend(recoil: Recoil, pose: Floats, dt: float) -> None:
    """Lay this tick's share on `pose`."""
    if recoil.left <= 0.0:
        return
    for spring, (first, last) in enumerate(_JOINTS):
        turn = springs.follow(recoil.springs[spring], vec.ZERO, _HALF_LIFE[spring], dt)
        share = quat.from_rotvec(
            vec.scale(quat.rotate(body.rotation(pose, h.HIPS), turn), 1.0 / (last - first + 1))
        )
        for joint in range(first, last + 1):
            body.turn(pose, joint, share)
    recoil.left -= dt
    if recoil.left <= 0.0:
        clear(recoil)
