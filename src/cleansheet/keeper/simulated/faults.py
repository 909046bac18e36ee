"""What can be wrong with a rehearsed motion. Each fault is zero when it is good enough.

Limits that stand for a quality bound are a little inside it.
"""

import math

import numpy as np

from cleansheet.control.controller import TICK
from cleansheet.football.goal import Goal
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.posts import frame_overlaps
from cleansheet.keeper.simulated.athlete import Athlete
from cleansheet.keeper.simulated.rollout_search import Course
from cleansheet.motion import body, contacts
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics import joints
from cleansheet.physics.body import READINGS

_CENTRE, _CHEST, _HIPS = (READINGS.index(n) for n in ("centre_of_mass", "chest_forward", "hips_forward"))
_PALMS = [READINGS.index(f"{side}_palm") for side in joints.SIDES]
_SOLES = [READINGS.index(f"{side}_{part}") for side in joints.SIDES for part in ("heel", "toe")]

_MOST_LOAD, _SMOOTHING = 8.7, np.array([1.0, 2.0, 3.0, 2.0, 1.0]) / 9.0  # body weights, and by steps
_MOST_JOLT = 0.076  # m, as a second difference between ticks
_LOWEST_JOINT, _LOWEST_HEAD, _POST_GAP = -0.005, 0.1, 0.02  # m
_AIRBORNE, _FLIGHT, _OFF_GRAVITY = 0.03, 0.085, 0.35  # m, s and m/s²
_IN_FRONT, _ON_THE_LINE = 0.1, -0.05  # m: the z that he likes to keep a ball at, and that he has to
_PLANTED, _MOST_SLIP = 0.035, 0.4  # m and m/s: a toe under that height should move no faster than this
_FORESIGHT = 0.25  # s that he looks beyond the end of a rehearsal
_OFF_BALANCE = 0.08  # m that his weight may by then be off the middle of his feet
_ABSORBING = 30  # ticks
_POISED, _FLAT, _APART, _SQUAT = 0.05, 0.06, 0.3, 0.45  # m
_FACE_DOWN = -0.4
_MOST_ROLL, _LEVEL = 0.55, 0.22  # the upward part of his chest's facing: ever, and by then


def hard(athlete: Athlete, course: Course) -> float:
    """Too much force from the ground, over 30 ms."""
    smooth = [np.convolve(axis, _SMOOTHING) for axis in course.forces.T]
    return 10.0 * _over(np.linalg.norm(smooth, axis=0).max() / (athlete.body.mass * GRAVITY), _MOST_LOAD)


def floating(athlete: Athlete, poses: Floats) -> float:
    """A trunk that whips about in the air. The figure bends where the body does not, and seems to float."""
    gaps, fault = contacts.clearance(poses, athlete.build.shape), 0.0
    for start, stop in contacts.flights(gaps, 1.0 / TICK, height=_AIRBORNE, duration=_FLIGHT):
        heights = body.all_centres(poses[start:stop], athlete.build.masses)[:, 1]
        fall = -2.0 * np.polyfit(np.arange(stop - start) * TICK, heights, 2)[0]
        fault += 3.0 * _over(abs(fall - GRAVITY), _OFF_GRAVITY)
    return fault


def ungainly(athlete: Athlete, goal: Goal, poses: Floats) -> float:
    """A jolt, a joint in the ground, a head on it, or a limb on a post."""
    places = poses[..., 4:]
    return (
        200.0 * _over(np.linalg.norm(np.diff(places, 2, axis=0), axis=-1).max(initial=0.0), _MOST_JOLT)
        + 1000.0 * _over(_LOWEST_JOINT, places[..., 1].min())
        + 50.0 * _over(_LOWEST_HEAD * athlete.body.size, places[:, h.HEAD, 1].min())
        + 30.0 * _over(frame_overlaps(poses, athlete.build.shape, goal).max(), -_POST_GAP)
    )


def near_the_line(course: Course) -> float:
    """A held ball that he is about to carry into his own goal."""
    depths = course.readings[:, _PALMS, 2].mean(axis=1)
    return 10.0 * course.holding * (_over(_IN_FRONT, depths.min()) + 4.0 * _over(_ON_THE_LINE, depths.min()))


def rolling(course: Course) -> float:
    """Off his side, from which alone he can get straight up."""
    if not course.whole:
        return 0.0
    rolls = course.readings[:, (_CHEST, _HIPS), 1]
    furthest, last = np.abs(rolls[len(rolls) // 2 :, 0]).max(), np.abs(_coming(rolls)).max()
    return 3.0 * _over(furthest, _MOST_ROLL) + 4.0 * _over(last, _LEVEL)


def slipping(athlete: Athlete, poses: Floats) -> float:
    toes = poses[:, h.TOE, 4:]
    speeds = np.linalg.norm(np.diff(toes[..., ::2], axis=0), axis=-1) / TICK
    planted = toes[1:, :, 1] < _PLANTED * athlete.body.size
    return float(np.clip(speeds - _MOST_SLIP, 0.0, _MOST_SLIP)[planted].sum())


def off_balance(athlete: Athlete, course: Course) -> float:
    """His weight is off his feet as he absorbs a landing, or is going away from them at the end."""
    weights = np.vstack([course.readings[-_ABSORBING:, _CENTRE], _coming(course.readings[:, _CENTRE])])
    off = np.linalg.norm((weights - course.readings[-1, _SOLES].mean(axis=0))[:, ::2], axis=1).max()
    return 20.0 * course.whole * _over(off, _OFF_BALANCE * athlete.body.size)


def toppled(course: Course) -> float:
    """Not face down, as he is from all fours until he squats."""
    return 10.0 * _over(course.readings[-1, _CHEST, 1], _FACE_DOWN)


def unready(size: float, course: Course) -> float:
    """To rise from a squat, his soles must be down and apart, and his weight going to the middle of them."""
    if not course.whole:
        return 0.0
    soles, weight = course.readings[-1, _SOLES] / size, _coming(course.readings[:, _CENTRE]) / size
    return 10.0 * (
        _over(math.dist(weight[::2], soles.mean(axis=0)[::2]), _POISED)
        + _over(soles[:, 1].max(), _FLAT)
        + _over(_APART, math.dist(soles[0], soles[2]))
        + _over(_SQUAT, weight[1])
    )


def _coming(track: Floats) -> Floats:
    return np.asarray(track[-1] + _FORESIGHT * (track[-1] - track[-3]) / (2.0 * TICK))


def _over(value: float, limit: float) -> float:
    return max(float(value - limit), 0.0)
