"""Play a stored save's controls again, and measure it as a biomechanist would."""

from dataclasses import dataclass

import numpy as np

from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake import costs
from cleansheet.keeper.repertoire import Reference
from cleansheet.motion.contacts import runs
from cleansheet.physics.body import READINGS, STEP, Body
from cleansheet.physics.joints import SIDES
from cleansheet.physics.rollouts import Rollouts, servo_targets, simulate

_WEIGHTLESS = 0.1  # body weights
_TOE_DOWN = 0.045  # m, the height of a toe's marker while its boot can still push


@dataclass(frozen=True, kw_only=True)
class Leap:
    """The longest flight of a save."""

    speed: float
    """Of the centre of mass at take-off, in m/s."""
    degrees: float
    """Above the horizontal."""
    apex: float
    """The greatest height of the centre of mass, in metres."""
    near_foot: float
    """When the ball-side foot leaves the ground, in seconds."""
    far_foot: float
    landing: float
    """The peak ground force afterwards, in body weights."""


def replay(body: Body, save: Reference) -> Rollouts:
    """One try: what a baked save's controls make `body` do."""
    times = save.controls["times"]
    targets = servo_targets(times, save.controls["targets"], round(times[-1] / STEP) + 2)
    return simulate(body, save.controls["start"], targets[None])


def measure_leap(body: Body, save: Reference) -> Leap | None:
    """Nothing, if he is never in the air."""
    readings = replay(body, save).readings[0]

    def track(name: str) -> Floats:
        return np.asarray(readings[:, READINGS.index(name)])

    centre = track("centre_of_mass")
    loads = costs.ground_force(centre, STEP)
    flights = runs(loads < _WEIGHTLESS)
    if not flights:
        return None
    take_off, touch_down = max(flights, key=lambda run: run[1] - run[0])
    velocity = np.gradient(centre, STEP, axis=0)[take_off]
    speed, middle = float(np.linalg.norm(velocity)), (take_off + touch_down) // 2
    near, far = (
        np.flatnonzero(track(f"{side}_toe")[:middle, 1] < _TOE_DOWN * body.size)[-1] for side in SIDES
    )
    return Leap(
        speed=speed,
        degrees=float(np.degrees(np.arcsin(velocity[1] / speed))),
        apex=float(centre[:, 1].max()),
        near_foot=float(near * STEP),
        far_foot=float(far * STEP),
        landing=float(loads[take_off:].max()),
    )
