"""Where a keeper stands, and which balls are his business."""

import math

from cleansheet.football.flight import crossing
from cleansheet.football.goal import Goal
from cleansheet.football.shot import PENALTY_SPOT
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import ZERO, Vec
from cleansheet.keeper.engine import PATH_STEP
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_ON_THE_SPOT = 0.3  # m from the penalty spot within which the ball is on it
_ADVANCE = 0.16  # share of a near ball's distance by which he comes off his line, to narrow the angle
_FURTHEST = 0.19  # share of the goal's width beyond which he does not come, for fear of a lob
_LONG_RANGE, _WARY = (12.0, 24.0), 0.3  # m over which he gives up this share of that, as long shots dip
_CLEAR_OF_POST = 0.75  # m in front of the line that he keeps when he stands by a post
_INSIDE_POST = 0.3  # m short of a post or the bar that he aims for, when the ball is going outside it
_LEAVES = 0.5  # m by which he must think that a ball will miss, to leave it
_HOPELESS = 2.0  # The same for the thesis's keeper, who tries for a wide ball and falls short.
_ARM_OUT, _STRETCH = 0.45, 2.3  # m: how far in front he meets a ball, and how high without a great leap
_TIME_TO_STEP, _GETTING_SET = 1.2, 0.3  # s


def is_penalty(ball: Vec) -> bool:
    return math.hypot(ball[0] - PENALTY_SPOT[0], ball[2] - PENALTY_SPOT[2]) < _ON_THE_SPOT


def set_position(ball: Vec, goal: Goal) -> Place:
    """Facing the ball, on the line that halves its angle to the posts. For a penalty, on the goal line."""
    if is_penalty(ball):
        return ZERO
    x, z, half = ball[0], max(ball[2], 0.5), 0.5 * goal.width
    left, right = math.hypot(x + half, z), math.hypot(x - half, z)
    foot = half * (left - right) / (left + right)  # Where the bisector meets the goal line.
    heading, distance = math.atan2(x - foot, z), math.hypot(x - foot, z)
    wary = 1.0 - _WARY * vec.smoothstep((distance - _LONG_RANGE[0]) / (_LONG_RANGE[1] - _LONG_RANGE[0]))
    advance = min(_ADVANCE * distance, wary * _FURTHEST * goal.width)
    across, out = foot + advance * math.sin(heading), advance * math.cos(heading)
    return max(-half, min(across, half)), heading, max(out, min(_CLEAR_OF_POST, 0.5 * z))


def quickest(ball: Vec, size: float) -> float:
    """Seconds from a professional's first movement to a ball there, for legs of this `size`.

    A line through the built-in saves, which take 0.36 s to the chest and 0.88 s to a ball 2.6 m away.
    """
    return math.sqrt(size) * (0.35 + 0.2 * math.hypot(ball[0] / size, 1.1 * (ball[1] / size - 1.25)))


def steps_first(path: Floats, elapsed: float, place: Place, *, size: float, stepping: bool) -> Place | None:
    """Where to step to before the save, or None if there is no time or no need.

    He gets across behind the ball, and back under one that is dropping over him.
    """
    centres, forward = path[:, 0], facing.turned(vec.Z, place[1])
    level = (centres - (place[0], 0.0, place[2])) @ forward < _ARM_OUT * size
    reachable = (level & (centres[:, 1] < _STRETCH * size)) | (centres[:, 2] < _ARM_OUT * size)
    index = int(reachable.argmax())
    x, y, z = centres[index].tolist()
    left, ball = index * PATH_STEP - elapsed, facing.to_local(place, (x, y, z))
    if ball[2] < -_ARM_OUT:
        hurry = left < quickest(ball, size)
    else:
        hurry = left < (quickest(ball, size) + _GETTING_SET if stepping else _TIME_TO_STEP)
    if hurry or not reachable.any():
        return None
    x, heading, z = facing.aligning((0.0, 0.0, _ARM_OUT * size), (x, place[1], z))
    return x, heading, max(z, min(place[2], 0.2))


def worth_trying(path: Floats, goal: Goal, *, certain: bool) -> Floats | None:
    """The path to go for, or None if he leaves the ball. One who is `certain` leaves hardly any.

    For a near miss the path is moved inside the frame: he covers his goal, and falls short of the ball.
    """
    time, (x, y, _), _ = crossing(path, PATH_STEP, 0.0)
    wide, high = abs(x) - 0.5 * goal.width, y - goal.height
    if math.isinf(time) or max(wide, high) > (_HOPELESS if certain else _LEAVES):
        return None
    if max(wide, high) < 0.0:
        return path
    moved = path.copy()
    moved[:, 0, 0] -= math.copysign(wide + _INSIDE_POST, x) * (wide > 0.0)
    moved[:, 0, 1] -= (high + _INSIDE_POST) * (high > 0.0)
    return moved
