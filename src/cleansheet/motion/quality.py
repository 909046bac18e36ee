"""Measures of whether a humanoid's motion could be a person's. All are taken at 60 Hz."""

from dataclasses import dataclass

import numpy as np

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats, Ints, frozen
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.segments import box_gap, separation
from cleansheet.motion import anatomy, body, contacts, mass
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, retime
from cleansheet.motion.shape import PARTS, Shape, standard_shape

RATE = 60.0  # Hz

BOUNDS = {
    "gravity": (mass.GRAVITY - 0.5, mass.GRAVITY + 0.5),
    "skate": (0.0, 0.05),
    "penetration": (-0.01, np.inf),
    "stretch": (0.0, 0.001),
    "hip_speed": (0.0, 5.5),
    "pop": (0.0, 0.10),
    "grip": (0.0, 0.01),
}
"""The least and the most of each measure that a good save shows."""

ANGLE_MARGIN = 10.0  # degrees: athletes exceed the clinical ranges, and a skeleton only approximates a joint
OVERLAP_MARGIN = 0.04  # m: flesh and clothes yield, and capsules only approximate a body

_UPRIGHT_HIPS, _SKATE_HEIGHT, _SKATE_SPEED = 0.6, 0.01, 0.5  # m, m, m/s
_FLIGHT_HEIGHT, _FLIGHT_TIME = 0.03, 0.1  # m, s
_LIMB_BONES = [
    joint for side in (0, 1) for joint in (h.FOREARM[side], h.HAND[side], h.SHIN[side], h.FOOT[side])
]
_TRUNK = ("pelvis", "belly", "chest", "head")
_PAIRS = [
    *(
        (f"{side}_{part}", other)
        for side in ("left", "right")
        for part in ("forearm", "palm", "fingers")
        for other in (*_TRUNK, "left_thigh", "right_thigh")
    ),
    *((f"left_{a}", f"right_{b}") for a in ("thigh", "shin", "foot") for b in ("shin", "foot")),
    *((f"left_{a}", "right_thigh") for a in ("shin", "foot")),
    *((f"left_{a}", f"right_{b}") for a in ("forearm", "palm") for b in ("forearm", "palm")),
    *((f"{side}_arm", "head") for side in ("left", "right")),
]
_PAIR_PARTS = frozen([[PARTS.index(part) for part in pair] for pair in _PAIRS], np.int64)


@dataclass(frozen=True, kw_only=True)
class Quality:
    """One clip's measures. `BOUNDS` says what is good."""

    gravity: float | None
    """m/s² of a parabola fitted to the centre of mass in flight (the worst flight), if there is one."""
    skate: float
    """Share of frames with the hips above 0.6 m in which a toe on the ground moves faster than 0.5 m/s."""
    penetration: float
    """Height of the lowest joint, m."""
    stretch: float
    """Largest change in the length of an arm's or a leg's bone, m."""
    hip_speed: float
    """Peak, m/s."""
    pop: float
    """Largest second difference of a main joint's position, m."""
    anatomy: tuple[str, ...]
    """Joints out of range, and limbs through something."""
    grip: float | None = None
    """Largest gap or overlap between a palm and a held ball, m, if one is held."""

    @property
    def failures(self) -> tuple[str, ...]:
        """The names of the measures that are out of bounds."""
        values = ((name, getattr(self, name), span) for name, span in BOUNDS.items())
        failed = [
            name for name, value, (low, high) in values if value is not None and not low <= value <= high
        ]
        return (*failed, "anatomy") if self.anatomy else tuple(failed)


def at_rate(clip: Clip) -> Clip:
    """`clip` at the rate of measurement, its timing untouched."""
    if abs(clip.fps - RATE) < 1e-6:
        return clip
    return retime(clip, np.arange(int(clip.duration * RATE + 1e-6) + 1) / RATE, fps=RATE)


def skate(clip: Clip) -> float:
    """`Quality.skate` alone, for a clip on a standard skeleton."""
    return _skate(at_rate(clip).world_positions(), contacts.standing_toe_heights(clip.skeleton))


def measure_standard(clip: Clip, *, shape: Shape | None = None) -> Quality:
    """The measures of a clip on a standard skeleton."""
    clip, shape = at_rate(clip), shape or standard_shape(clip.skeleton)
    positions, rotations = clip.world_transforms()
    bodies = np.concatenate((rotations[:, : h.BODY], positions[:, : h.BODY]), axis=-1)
    main = positions[:, : h.BODY]
    return Quality(
        gravity=_gravity(bodies, shape, mass.segment_masses(clip.skeleton)),
        skate=_skate(main, contacts.standing_toe_heights(clip.skeleton)),
        penetration=float(positions[..., 1].min()),
        stretch=stretch(main[:, _LIMB_BONES], main[:, h.PARENTS[_LIMB_BONES]]),
        hip_speed=_largest(np.diff(main[:, h.HIPS], axis=0)) * RATE,
        pop=_largest(np.diff(main, 2, axis=0)),
        anatomy=_joints_out_of_range(bodies) + _limbs_through_body(bodies, shape),
    )


def stretch(ends: Floats, starts: Floats) -> float:
    """The largest change in the length of any bone, given both ends as (frames, bones, 3)."""
    return float(np.ptp(np.linalg.norm(ends - starts, axis=-1), axis=0).max())


def _largest(vectors: Floats) -> float:
    return float(np.sqrt(np.einsum("...i,...i->...", vectors, vectors).max(initial=0.0)))


def _skate(positions: Floats, standing: Floats) -> float:
    toes = positions[:, list(h.TOE)]
    upright = positions[1:, h.HIPS, 1] > _UPRIGHT_HIPS
    low = toes[1:, :, 1] < standing + _SKATE_HEIGHT
    fast = np.linalg.norm(np.diff(toes[..., ::2], axis=0), axis=-1) * RATE > _SKATE_SPEED
    return float(((low & fast).any(axis=1) & upright).sum() / max(upright.sum(), 1))


def _gravity(bodies: Floats, shape: Shape, masses: Floats) -> float | None:
    fits = []
    gaps = contacts.clearance(bodies, shape)
    for start, stop in contacts.flights(gaps, RATE, height=_FLIGHT_HEIGHT, duration=_FLIGHT_TIME):
        heights = body.all_centres(bodies[start:stop], masses)[:, 1]
        squares = ((np.arange(stop - start) - 0.5 * (stop - start - 1)) / RATE) ** 2
        bend = squares - squares.mean()  # At right angles to every straight line, so it is fitted alone.
        fits.append(-2.0 * float(bend @ heights / (bend @ bend)))
    return max(fits, key=lambda fit: abs(fit - mass.GRAVITY), default=None)


def _joints_out_of_range(bodies: Floats) -> tuple[str, ...]:
    angles = anatomy.joint_angles(bodies)
    faults = []
    for (name, (low, high)), least, most in zip(
        anatomy.RANGES.items(), angles.min(0).tolist(), angles.max(0).tolist(), strict=True
    ):
        if least < low - ANGLE_MARGIN or most > high + ANGLE_MARGIN:
            worst = least if low - least > most - high else most
            faults.append(f"{name.replace('_', ' ')} reaches {worst:.0f}° (range {low} to {high})")
    return tuple(faults)


def _limbs_through_body(bodies: Floats, shape: Shape) -> tuple[str, ...]:
    capsules = body.all_capsules(bodies, shape.joints, shape.ends)
    depths = overlaps(capsules, shape.radii, _PAIR_PARTS, least=OVERLAP_MARGIN).tolist()
    return tuple(
        f"{limb} is {100 * depth:.0f} cm into {other}".replace("_", " ")
        for (limb, other), depth in zip(_PAIRS, depths, strict=True)
        if depth > OVERLAP_MARGIN
    )


def overlaps(capsules: Floats, radii: Floats, pairs: Ints, *, least: float = -np.inf) -> Floats:
    """For each pair of capsules (frames, parts, 2, 3), the deepest that they ever overlap, or `least`."""
    deepest = np.full(len(pairs), least)
    _deepen(deepest, capsules, radii, pairs)
    return deepest


@kernel
def _deepen(deepest: Floats, capsules: Floats, radii: Floats, pairs: Ints) -> None:
    for frame in range(len(capsules)):
        for pair in range(len(pairs)):
            a, b = capsules[frame, pairs[pair, 0]], capsules[frame, pairs[pair, 1]]
            ends = vec.at(a, 0), vec.at(a, 1), vec.at(b, 0), vec.at(b, 1)
            touching = radii[pairs[pair, 0]] + radii[pairs[pair, 1]]
            if box_gap(*ends) < (touching - deepest[pair]) ** 2:
                deepest[pair] = max(deepest[pair], touching - vec.length(separation(*ends)))
