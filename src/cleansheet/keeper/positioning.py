"""Where a keeper stands, and which balls are his business."""

import math

from cleansheet.football.flight import crossing
from cleansheet.football.goal import Goal
from cleansheet.football.shot import PENALTY_SPOT
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import ZERO, Vec
from cleansheet.keeper.engine import PATH_STEP
from cleansheet.synthesis.facing import Place

_ON_THE_SPOT = 0.3  # m from the penalty spot within which the ball is on it
_ADVANCE = 0.3  # share of a near ball's distance by which he comes off his line, to narrow the angle
_FURTHEST = 0.32  # share of the goal's width beyond which he does not come, for fear of a lob
_CLEAR_OF_POST = 0.75  # m in front of the line that he keeps when he stands by a post
_INSIDE_POST = 0.3  # m short of a post or the bar that he aims for, when the ball is going outside it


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
    advance = min(_ADVANCE * distance, _FURTHEST * goal.width)
    across, out = foot + advance * math.sin(heading), advance * math.cos(heading)
    return max(-half, min(across, half)), heading, max(out, min(_CLEAR_OF_POST, 0.5 * z))


def worth_trying(path: Floats, goal: Goal, *, margin: float) -> Floats | None:
    """The path to go for, or None if the ball will miss the goal by more than `margin` metres.

    For a near miss it is moved inside the frame: he covers his goal, and falls short of the ball.
    """
    time, (x, y, _), _ = crossing(path, PATH_STEP, 0.0)
    wide, high = abs(x) - 0.5 * goal.width, y - goal.height
    if math.isinf(time) or max(wide, high) > margin:
        return None
    if max(wide, high) < 0.0:
        return path
    moved = path.copy()
    moved[:, 0, 0] -= math.copysign(wide + _INSIDE_POST, x) * (wide > 0.0)
    moved[:, 0, 1] -= (high + _INSIDE_POST) * (high > 0.0)
    return moved
