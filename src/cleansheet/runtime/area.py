"""The penalty area, outside which he does not use his hands."""

from cleansheet.geometry import trig, vec
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.runtime.settings import Settings

_FUTSAL_SPOT = 6.0  # m: with a spot this near, the area ends at the spot
_FOOTBALL = 1.5  # penalty spots, otherwise


@kernel
def usual_depth(penalty_spot: float) -> float:
    return penalty_spot * (1.0 if penalty_spot <= _FUTSAL_SPOT else _FOOTBALL)


@kernel
def room(settings: Settings, point: Vec) -> float:
    """Metres by which a point is inside it. One that ends at the spot has round corners, as in futsal."""
    wide, out = max(abs(point[0]) - 0.5 * settings.width, 0.0), max(point[2], 0.0)
    return settings.area - (
        trig.hypot(wide, out) if settings.area <= settings.penalty_spot else max(wide, out)
    )


@kernel
def kept_inside(settings: Settings, point: Vec, margin: float) -> Vec:
    """`point`, moved toward the goal until it is `margin` metres inside. Its y is kept."""
    spare, wanted = room(settings, point), min(margin, 0.5 * settings.area)
    if spare >= wanted:
        return point
    foot = vec.clamp(point[0], -0.5 * settings.width, 0.5 * settings.width), point[1], 0.0
    return vec.lerp(foot, point, (settings.area - wanted) / (settings.area - spare))
