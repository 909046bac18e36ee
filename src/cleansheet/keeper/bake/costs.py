"""What makes a save good. Each term gives residuals (tries, ...) that are zero when it is content.

A term sees one `Phase`: the motion from one key to the next, scaled to the standard keeper.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake.script import ANKLE_LINE, Point
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics import joints
from cleansheet.physics.body import MARKERS, READINGS

X, Y, Z = range(3)

PALM_GAP = 0.17  # m between the palms as they meet a ball
PALM_DEPTH = 0.07  # m from its centre back to them
_HELD_GAP = 0.21  # m between palms that hold it
_SOLE = 0.025  # m, the height of a planted heel or toe marker
_ATTACK, _LEAST_ATTACK = 0.09, 0.14  # m forward for each metre sideways, and in all
_POST = 3.66  # m to the left
_UPPER_ARM = 0.3  # m
_WINDOW = 0.14  # m from his line of sight to the middle of his top arm
_HUGGED = 0.42  # m from his chest's joint to the palms that hold a ball against it

_MAX_LOAD = 5.0  # body weights; real landings give 4.2 to 8.6 (Schmitt et al. 2010)
_MAX_HIP_SPEED = 4.9  # m/s
_MAX_ACCELERATION = 220.0  # m/s², a second difference of 6 cm at 60 Hz
_MAX_OVERSHOOT = np.radians(1.0)
_MAX_SLIP = 0.3  # m/s of a toe on the ground; the quality bound counts from 0.5
_LEAST_GAP = 0.1  # m between the palms, under which one is pressed into the other
_STRAIN_WEIGHTS = (1.8, 20.0, 0.2, 150.0, 14.0, 120.0)  # per second beyond each of those six
_POSE_WEIGHTS = np.where(joints.select(["knee", "elbow", "hip_flexion", "spine_flexion"]), 1.0, 0.6)


@dataclass(frozen=True, eq=False, kw_only=True)
class Phase:
    """A few evenly spaced samples of many tries, from one key to the next inclusive."""

    tracks: Mapping[str, Floats]
    """`READINGS` and `hips`, each (tries, samples, 3)."""
    angles: Floats
    """(tries, samples, hinges)."""
    interval: Floats
    """(tries, 1, 1): seconds between samples."""
    ball: Point
    pose: Floats
    """The key's angles."""
    place: Mapping[str, Floats]
    """The tracks' values in the key's pose, if it has a footing."""

    def during(self, track: str) -> Floats:
        return self.tracks[track][:, 1:]

    def end(self, track: str) -> Floats:
        return self.tracks[track][:, -1]

    def velocity(self, track: str) -> Floats:
        return np.diff(self.tracks[track], axis=1) / self.interval


def palms_on(ball: Point, left: Floats) -> Floats:
    """(..., 2, 3): where the palms meet `ball`, for a chest whose left is along `left`."""
    across = 0.5 * PALM_GAP * np.stack([left, -left], axis=-2)
    return np.asarray(np.subtract(ball, (0.0, 0.0, PALM_DEPTH)) + across)


def ground_force(centre: Floats, step: float) -> Floats:
    """(..., steps), in body weights, from the path (..., steps, 3) of the centre of mass."""
    return _length(_acceleration(centre, step) / GRAVITY + (0.0, 1.0, 0.0))


def strain(hips: Floats, readings: Floats, angles: Floats, step: float) -> Floats:
    """(tries, steps, 6): how far force, hip speed, jolts, joint angles, slip and palms are beyond bounds."""
    markers = np.moveaxis(readings[:, :, : len(MARKERS)], 2, 0)
    named = dict(zip(MARKERS, markers, strict=True))
    excesses = (
        _above(ground_force(readings[:, :, READINGS.index("centre_of_mass")], step), _MAX_LOAD) ** 2,
        _above(_length(np.gradient(hips, step, axis=1)), _MAX_HIP_SPEED),
        _above(_length(_acceleration(markers, step)), _MAX_ACCELERATION).sum(axis=0),
        _above(np.maximum(angles - joints.UPPER, joints.LOWER - angles), _MAX_OVERSHOOT).sum(axis=-1),
        _slip(named["left_toe"], hips, step) + _slip(named["right_toe"], hips, step),
        _below(_length(named["left_palm"] - named["right_palm"]), _LEAST_GAP),
    )
    return np.asarray(np.stack(excesses, axis=-1) * _STRAIN_WEIGHTS)


def _slip(toe: Floats, hips: Floats, step: float) -> Floats:
    """(tries, steps), from 0 to 1: what the quality measure `skate` counts, with soft edges."""
    down = np.clip(1.0 - (toe[..., Y] - _SOLE - 0.008) / 0.012, 0.0, 1.0)
    upright = np.clip((hips[..., Y] - 0.55) / 0.05, 0.0, 1.0)
    speed = _length(np.gradient(toe[..., ::2], step, axis=1))
    return np.asarray(down * upright * np.tanh(2.0 * _above(speed, _MAX_SLIP)))


def _acceleration(path: Floats, step: float) -> Floats:
    """Of (..., steps, 3), and zero at either end."""
    lag = 3  # steps, which is about a frame at 60 Hz
    change = np.zeros_like(path)
    change[..., lag:-lag, :] = path[..., 2 * lag :, :] - 2 * path[..., lag:-lag, :] + path[..., : -2 * lag, :]
    return change / (lag * step) ** 2


def _above(values: Floats, bound: float | Floats) -> Floats:
    return np.maximum(values - bound, 0.0)


def _below(values: Floats, bound: float | Floats) -> Floats:
    return np.maximum(bound - values, 0.0)


def _length(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)))


def _all(*residuals: Floats) -> Floats:
    return np.concatenate([part.reshape(len(part), -1) for part in residuals], axis=1)


def _throughout(*residuals: Floats) -> Floats:
    """Residuals (tries, samples, ...) scaled so that their squares sum to a mean over the phase."""
    return np.asarray(_all(*residuals) / np.sqrt(residuals[0].shape[1]))


def _foot_height(phase: Phase, side: str) -> Floats:
    return np.minimum(phase.during(f"{side}_toe"), phase.during(f"{side}_heel"))[..., Y] - _SOLE


def _planted(side: str, phase: Phase) -> Floats:
    toe = f"{side}_toe"
    return _throughout(20.0 * _above(phase.during(toe)[..., Y], _SOLE), 1.5 * phase.velocity(toe)[..., ::2])


def _flat(side: str, phase: Phase) -> Floats:
    heel = f"{side}_heel"
    still = _throughout(10.0 * _above(phase.during(heel)[..., Y], _SOLE), phase.velocity(heel)[..., X])
    return _all(_planted(side, phase), still)


def _lifted(side: str, phase: Phase) -> Floats:
    """A stepping foot skims the grass."""
    height = _foot_height(phase, side)[:, 1:]
    return 15.0 * _throughout(_below(height, 0.04), _above(height, 0.15))


def _clear(side: str, phase: Phase) -> Floats:
    return 6.0 * _throughout(_below(_foot_height(phase, side)[:, -2:], 0.12))


def _unskated(side: str, phase: Phase) -> Floats:
    """A foot may stay or go, but not slide."""
    touching = np.clip(1.0 - (phase.during(f"{side}_toe")[..., Y, None] - _SOLE) / 0.04, 0.0, 1.0)
    return _throughout(1.2 * touching * phase.velocity(f"{side}_toe")[..., ::2])


def _side_step(phase: Phase) -> Floats:
    """The far foot has come up behind his weight, and is down again."""
    behind = (phase.end("centre_of_mass") - phase.end("right_toe"))[:, X]
    return _all(_above(behind, 0.4), 3.0 * _foot_height(phase, "right")[:, -1])


def _second_step(phase: Phase) -> Floats:
    heel, toe = phase.end("left_heel"), phase.end("left_toe")
    weight, speed = phase.end("centre_of_mass"), phase.velocity("centre_of_mass")[:, -1, X]
    return _all(
        heel[:, Z] - ANKLE_LINE - 0.1,
        2.0 * ((toe - heel)[:, X] - 0.1),
        _below((heel - weight)[:, X], 0.15),
        _below(weight[:, :2], np.array([0.8, 0.8])),
        0.3 * _below(speed, 2.2),
    )


def _power_step(phase: Phase) -> Floats:
    """The near foot lands a little forward, turned out toward the ball, and further for a far one."""
    heel, toe = phase.end("left_heel"), phase.end("left_toe")
    stride = np.interp(phase.ball[X], (1.4, 2.0, 3.2), (0.2, 0.3, 0.75)) - np.interp(
        phase.ball[Y], (0.3, 1.5), (0.15, 0.0)
    )
    return _all(heel[:, Z] - ANKLE_LINE, 2.0 * ((toe - heel)[:, X] - 0.1), _below(heel[:, X], stride))


def _ball(phase: Phase) -> Floats:
    palms = np.stack([phase.end("left_palm"), phase.end("right_palm")], axis=1)
    return np.asarray((palms - palms_on(phase.ball, phase.end("chest_left"))) * (1.0, 1.0, 0.6))


def _grip(phase: Phase) -> Floats:
    gap = phase.during("left_palm") - phase.during("right_palm")
    return _throughout(gap - _HELD_GAP * phase.during("chest_left"))


def _square(phase: Phase) -> Floats:
    """Neither shoulder nor hip is turned toward the field."""
    return _throughout(phase.during("chest_left")[..., Z], 0.6 * phase.during("hips_left")[..., Z])


def _level(phase: Phase) -> Floats:
    """He never leans away from the ball."""
    return _throughout(_above(phase.during("chest_left")[..., Y], 0.0))


def _facing(degrees: float, phase: Phase) -> Floats:
    """The chest is bowed no further than `degrees` from the field, and never leans back."""
    forward = phase.during("chest_forward")
    bow = np.arcsin(np.clip(np.cross(forward, phase.during("chest_left"))[..., Z], -1.0, 1.0))
    return _throughout(_above(bow, np.radians(degrees)), _below(bow, 0.0))


def _toward_ball(phase: Phase) -> Floats:
    reach = (phase.ball - phase.end("hips"))[:, :2]
    return np.asarray(reach / _length(reach)[:, None])


def _in_line(phase: Phase) -> Floats:
    """The trunk points at the ball."""
    return np.asarray((_toward_ball(phase) * phase.end("chest_left")[:, :2]).sum(axis=1))


def _launch(phase: Phase) -> Floats:
    """He lies flat for a low ball and rises to a high one, the more steeply the nearer it is."""
    x, y, _ = phase.ball
    degrees = np.interp(y, (0.3, 1.5, 2.2), (2.0, 21.0, np.interp(x, (1.4, 2.6), (56.0, 43.0))))
    return np.asarray(_toward_ball(phase)[:, Y] - np.sin(np.radians(degrees)))


def _airborne(phase: Phase) -> Floats:
    """His legs leave the ground behind him, the further the longer the dive."""
    return _below(
        _foot_height(phase, "left")[:, -1], float(np.interp(phase.ball[X], (1.4, 2.6), (0.15, 0.36)))
    )


def _far_leg_up(phase: Phase) -> Floats:
    """The far leg has swung up level with his hips, or less far for a near or a low ball."""
    x, y, _ = phase.ball
    rise = np.interp(x, (1.3, 2.1, 2.6), (-0.45, -0.12, 0.03)) - np.interp(y, (0.3, 1.2), (0.1, 0.0))
    return _throughout(_below((phase.during("right_heel") - phase.during("hips"))[:, -2:, Y], rise))


def _legs_follow(phase: Phase) -> Floats:
    """The far leg may rise above his hips, but he neither does the splits nor kicks both over his back."""
    left, right, hips = phase.during("left_heel"), phase.during("right_heel"), phase.during("hips")[..., Y]
    return _throughout(
        _above(left[..., Y], hips + 0.2),
        _above(right[..., Y], hips + 0.55),
        _above(_length(left - right), 0.95),
    )


def _elbow(phase: Phase, side: str) -> Floats:
    """(tries, samples, 3). No sensor reads it, so it is found from the chest and the shoulder's hinges."""
    shrug, flexion, abduction = (
        phase.angles[:, 1:, joints.NAMES.index(f"{side}_{hinge}"), None]
        for hinge in ("shrug", "shoulder_flexion", "shoulder_abduction")
    )
    left, forward = phase.during("chest_left"), phase.during("chest_forward")
    outward, up = left if side == "left" else -left, np.cross(forward, left)
    out, down = np.sin(abduction), np.cos(abduction) * np.cos(flexion)
    along = (
        (out * np.cos(shrug) + down * np.sin(shrug)) * outward
        + (out * np.sin(shrug) - down * np.cos(shrug)) * up
        + np.cos(abduction) * np.sin(flexion) * forward
    )
    return np.asarray(phase.during(f"{side}_shoulder") + _UPPER_ARM * along)


def _clear_view(phase: Phase) -> Floats:
    """Seen from the field, the top arm goes round his face and not across it."""
    shoulder, elbow, palm = phase.during("right_shoulder"), _elbow(phase, "right"), phase.during("right_palm")
    arm = (0.5 * (shoulder + elbow), elbow, (2 * elbow + palm) / 3, (elbow + 2 * palm) / 3, palm)
    return _throughout(*(_below(_length((point - phase.during("head"))[..., :2]), _WINDOW) for point in arm))


def _long_arms(phase: Phase) -> Floats:
    return _above(phase.angles[:, -2:, joints.select(["elbow"])], np.radians(22.0))


def _arms_first(phase: Phase) -> Floats:
    """The ball or the lower forearm is nearer to the ground than his shoulder, his hip and his leg."""
    gap = np.minimum(phase.end("left_palm"), _elbow(phase, "left")[:, -1])[:, Y] - 0.05
    depths = {"left_shoulder": 0.18, "hips": 0.3, "left_knee": 0.14, "left_toe": 0.08}
    return _all(*(_below(phase.end(name)[:, Y] - depth, gap) for name, depth in depths.items()))


def _ball_down(phase: Phase) -> Floats:
    """He keeps the ball on the ground, as a third hand."""
    return _throughout(_above(phase.during("left_palm")[..., Y], 0.14))


def _curled(phase: Phase) -> Floats:
    """His knees are drawn up, and the ball is pulled in to his chest."""
    flexion = phase.angles[:, -1, joints.select(["hip_flexion"])].mean(axis=1)
    palms = 0.5 * (phase.end("left_palm") + phase.end("right_palm"))
    return _all(_below(flexion, np.radians(97.0)), 3.0 * _above(_length(palms - phase.end("chest")), _HUGGED))


def _on_side(phase: Phase) -> Floats:
    return _all(phase.end("chest_left")[:, ::2], 3.0 * _above(phase.end("hips")[:, Y], 0.22))


def _head_up(phase: Phase) -> Floats:
    """The head stays off the grass, and he does not land on his shoulder with his hips in the air."""
    nose_dive = (phase.during("hips") - phase.during("left_shoulder"))[..., Y]
    return _throughout(_below(phase.during("head")[..., Y], 0.17), 0.6 * _above(nose_dive, 0.08))


def _clear_of_post(phase: Phase) -> Floats:
    margins = {
        "hips": 0.24,
        "chest": 0.24,
        "head": 0.2,
        "left_palm": 0.15,
        "right_palm": 0.15,
        "left_heel": 0.1,
    }
    points = np.stack([phase.during(name) for name in margins], axis=2)
    near = np.clip((points[..., X] - _POST) / 0.4 + 1.5, 0.0, 1.0)
    return _throughout(near * _below(points[..., Z], np.array(list(margins.values()))))


def _knees_up(phase: Phase) -> Floats:
    return _throughout(*(_below(phase.during(f"{side}_knee")[..., Y], 0.22) for side in joints.SIDES))


def _knee_down(phase: Phase) -> Floats:
    return np.asarray(phase.end("right_knee") - phase.place["right_knee"]) * (0.5, 1.0, 0.3)


def _no_retreat(phase: Phase) -> Floats:
    """He neither falls back into the goal nor sways away from the ball."""
    return _throughout(_below(phase.during("centre_of_mass")[..., ::2], np.array([-0.01, ANKLE_LINE])))


def _forward(phase: Phase) -> Floats:
    """He attacks the ball: his weight is ahead of where he stood, and the more so the further he goes."""
    weight = phase.end("centre_of_mass")
    return _below(weight[:, Z], ANKLE_LINE + np.maximum(_ATTACK * weight[:, X], _LEAST_ATTACK))


def _in_place(phase: Phase) -> Floats:
    weights = {
        "centre_of_mass": 1.0,
        "hips_left": 0.3,
        "hips_forward": 0.3,
        "left_toe": 0.6,
        "right_toe": 0.6,
    }
    return _all(*(weight * (phase.end(name) - phase.place[name]) for name, weight in weights.items()))


def _still(phase: Phase) -> Floats:
    return _throughout(phase.velocity("hips"), phase.velocity("head"))


_FEET = {"planted": _planted, "flat": _flat, "lifted": _lifted, "clear": _clear, "unskated": _unskated}
TERMS: Mapping[str, Callable[[Phase], Floats]] = {
    **{f"{side}_{name}": partial(term, side) for name, term in _FEET.items() for side in joints.SIDES},
    "airborne": _airborne,
    "arms_first": _arms_first,
    "ball": _ball,
    "ball_down": _ball_down,
    "chest_up": partial(_facing, 48.0),
    "clear_of_post": _clear_of_post,
    "clear_view": _clear_view,
    "curled": _curled,
    "facing": partial(_facing, 28.0),
    "far_leg_up": _far_leg_up,
    "forward": _forward,
    "grip": _grip,
    "head_up": _head_up,
    "in_line": _in_line,
    "in_place": _in_place,
    "knee_down": _knee_down,
    "knees_up": _knees_up,
    "launch": _launch,
    "legs_follow": _legs_follow,
    "level": _level,
    "long_arms": _long_arms,
    "no_retreat": _no_retreat,
    "on_side": _on_side,
    "open_chest": partial(_facing, 22.0),
    "pose": lambda phase: (phase.angles[:, -1] - phase.pose) * _POSE_WEIGHTS,
    "power_step": _power_step,
    "second_step": _second_step,
    "side_step": _side_step,
    "square": _square,
    "still": _still,
}
