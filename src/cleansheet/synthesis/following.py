"""Following a route by any of the three methods."""

import warnings

from cleansheet.errors import InputError, InputWarning, require_number
from cleansheet.motion.clip import Clip
from cleansheet.motion.rig import measure
from cleansheet.synthesis.bending import bend_best
from cleansheet.synthesis.database import Database, usual_speed
from cleansheet.synthesis.graph import MotionGraph
from cleansheet.synthesis.matching import Matcher
from cleansheet.synthesis.route import SPEEDS, Route

METHODS = ("graph", "matching", "bend")

_OFF_PACE = 0.25  # share by which the speed may miss the one asked for without a warning


def follow(database: Database, route: Route, *, method: str = "matching", speed: float | None = None) -> Clip:
    """A walk or run from the start of `route` to its end, at 60 fps, by one of `METHODS`.

    `speed` is in m/s, and is the clips' median unless given. He goes as near it as the clips allow.
    """
    check_request(method, speed)
    usual = usual_speed(database)  # It also refuses clips that go nowhere.
    speed = speed or usual
    if method == "graph":
        return MotionGraph.of(database, speed=speed).follow(route, speed=speed)
    if method == "bend":
        return bend_best(database, route, speed)
    return Matcher(database).follow(route, speed=speed)


def check_request(method: str, speed: float | None) -> None:
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    if speed is not None:
        require_number("speed", speed, low=SPEEDS[0], high=SPEEDS[1])


def measure_walk(walk: Clip, database: Database, route: Route, speed: float | None) -> dict[str, float]:
    """How well a result of `follow` keeps to its route. It warns if he is far from `speed`."""
    errors = route.errors(database.rig.to_standard(walk).translations[:, 0])
    quality, pace = measure(walk, rig=database.rig), route.length / max(walk.duration, 1e-9)
    if speed is not None and abs(pace / speed - 1.0) > _OFF_PACE:
        message = f"He goes at {pace:.1f} m/s and not {speed:g}. Add clips at that speed."
        warnings.warn(message, InputWarning, stacklevel=2)
    return {
        "length": route.length,
        "duration": walk.duration,
        "speed": pace,
        "mean_error": errors.mean(),
        "max_error": errors.max(),
        "pop": quality.pop,
        "skate": quality.skate,
    }
