"""Putting an edited humanoid back on its feet, with its centre of mass where it belongs."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cleansheet.editing import ground
from cleansheet.editing.feet import ease
from cleansheet.editing.foot_lock import place_toe
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.motion import body, contacts, mass
from cleansheet.motion import humanoid as h
from cleansheet.motion.shape import Shape, standard_shape
from cleansheet.motion.skeleton import Skeleton

_FLIGHT_HEIGHT, _FLIGHT_TIME = 0.025, 0.04  # m, s. Lower than that, the tips of the toes still push.
_CLEAR = 0.1  # m above the ground at which he is in the air, however he moves
_HELD, _FREE = 0.04, 0.25  # m above the ground between which a foot goes from staying put to following
_CLOSE = 2e-4  # m


@dataclass(frozen=True, eq=False)
class Build:
    """What editing needs to know of a standard skeleton. Get one with `build_of`."""

    masses: Floats
    shape: Shape
    floors: Floats
    hips: float
    """Their height when standing, m."""

    def centres(self, bodies: Floats) -> Floats:
        return body.all_centres(bodies, self.masses)

    def flights(self, bodies: Floats, fps: float) -> list[tuple[int, int]]:
        """The last frame on the ground and the first back on it, of each flight that has both."""
        gaps = contacts.clearance(bodies, self.shape)
        found = contacts.flights(gaps, fps, height=_FLIGHT_HEIGHT, duration=_FLIGHT_TIME)
        spans = [(start - 1, stop) for start, stop in found if start > 0 and stop < len(bodies)]
        return [(a, b) for a, b in spans if gaps[a:b].max() > _CLEAR or self._falls(bodies[a : b + 1], fps)]

    def _falls(self, bodies: Floats, fps: float) -> bool:
        """A walk on an uneven floor can seem to leave it, but its centre of mass does not drop."""
        speeds = np.diff(self.centres(bodies)[:, 1]) * fps
        return bool((speeds[0] - speeds[-1]) * fps > 0.3 * mass.GRAVITY * (len(speeds) - 1))

    def holds(self, bodies: Floats) -> Floats:
        """(frames, 2): how firmly each foot keeps its place, from 1 on the ground to 0 well above it."""
        heights = np.minimum(bodies[:, h.TOE, 5], bodies[:, h.FOOT, 5]) - self.floors[h.TOE, 3]
        return np.ascontiguousarray(ease((_FREE - heights) / (_FREE - _HELD)))


@lru_cache(maxsize=16)
def build_of(standard: Skeleton) -> Build:
    shape = standard_shape(standard)
    hips = float(standard.offsets[h.HIPS, 1])
    return Build(mass.segment_masses(standard), shape, ground.floors(standard, shape), hips)


@kernel
def settle(
    bodies: Floats, source: Floats, centres: Floats, holds: Floats, masses: Floats, floors: Floats
) -> None:
    """Move `bodies` to `centres` of mass, with the feet that `holds` says kept as in `source`.

    With a centre of NaN the hips stay. Nothing ends deeper in the ground than it is in `source`.
    """
    table, spots = floors.copy(), np.empty((2, 3))
    for frame in range(len(bodies)):
        pose, was, centre = bodies[frame], source[frame], vec.at(centres, frame)
        free = not math.isnan(centre[0])
        if free:
            body.shift(pose, vec.sub(centre, body.centre_of_mass(pose, masses)))
        for side in range(2):
            hold, toe = holds[frame, side], h.TOE[side]
            vec.put(spots, side, vec.lerp(body.position(pose, toe), body.position(was, toe), hold))
            if hold > 0.0:
                for joint in (h.FOOT[side], toe):
                    turn = quat.slerp(body.rotation(pose, joint), body.rotation(was, joint), hold)
                    body.orient(pose, joint, turn)
        for attempt in range(5):
            short = 0.0
            for side in range(2):
                if holds[frame, side] > 0.0:
                    short = max(short, holds[frame, side] * place_toe(pose, side, vec.at(spots, side)))
            # Placing the feet moves the mass, and a leg that cannot reach brings it down.
            centre = vec.step(centre, vec.Y, -short)
            gap = vec.sub(centre, body.centre_of_mass(pose, masses))
            if not free or attempt == 4 or vec.length(gap) < _CLOSE:
                break
            body.shift(pose, gap)
        for joint in range(h.BODY):
            table[joint, 3] = floors[joint, 3] - max(ground.depth(was, floors, joint), 0.0) - _CLOSE
        ground.raise_body(pose, table)
