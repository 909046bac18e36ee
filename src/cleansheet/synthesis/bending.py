"""Fitting one clip to a path: a straight walk, bent along a curve."""

import math

import numpy as np

from cleansheet.editing.feet import lock_feet, place_feet
from cleansheet.editing.smoothing import smoothed
from cleansheet.errors import InputError
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, resample
from cleansheet.motion.contacts import foot_contacts
from cleansheet.motion.rig import Rig
from cleansheet.synthesis import tracks
from cleansheet.synthesis.database import Database, clips_of, run_ends, usual_speed
from cleansheet.synthesis.distances import WINDOW, clouds_of, distance_map
from cleansheet.synthesis.loops import loop_standard
from cleansheet.synthesis.preparing import FPS, MOVING
from cleansheet.synthesis.route import SPACING, Route, cannot_follow
from cleansheet.synthesis.tracks import GROUND, HEADING

_CORNER = 0.45  # m over which a corner is rounded, for a person of ordinary size
_TIGHTEST = 0.25  # m of radius; in a tighter turn the inner foot would go backwards
_MOST_TURN = math.radians(20.0)  # in a clip that counts as straight
_CYCLE = (0.5, 2.5)  # s that a stride, or two, may last
_SEAM = 0.12  # m by which the ends of a cycle may differ (see `distances`)
_STRETCH = 600  # Frames of a long clip that are searched for a cycle at a time.
_SINK = 0.05  # m


def bend(clip: Clip, route: Route) -> Clip:
    """A straight walk or run laid along `route`, feet planted, on its own skeleton and at its own rate.

    If the clip is too short for the route, or does not keep straight, its best stride is repeated.
    """
    rig = Rig.of(clip)
    walk = rig.to_standard(clip)
    track = tracks.track_of(walk)
    line = _line(track)
    straight = np.abs(tracks.between(line, track)[:, 0]).max() < 0.2
    if straight and tracks.between(line, track[-1])[2] >= route.length:
        return rig.from_standard(_lay(walk, route, 1.0), exact=False)
    database = Database.of([clip], mirror=False)
    return resample(bend_best(database, route, usual_speed(database)), clip.fps)


def bend_best(database: Database, route: Route, speed: float) -> Clip:
    """The database's best straight stride at about `speed`, repeated and laid along `route`."""
    stride = _best_stride(database, speed)
    track = tracks.track_of(stride)
    cycles = math.ceil(route.length / np.hypot(*(track[-1] - track[0])[GROUND])) + 1
    return database.rig.from_standard(_lay(loop_standard(stride, cycles), route, database.size), exact=False)


def _best_stride(database: Database, speed: float) -> Clip:
    clouds, track, ends = clouds_of(database), database.track, run_ends(database, database.on_foot)
    best, found = math.inf, None
    for clip, start in zip(clips_of(database), database.edges.tolist(), strict=False):
        inner = np.arange(start + WINDOW, start + len(clip) - WINDOW)
        for first in range(0, len(inner), _STRETCH // 2):
            frames = inner[first : first + _STRETCH]
            times = (frames - frames[:, None]) / FPS
            steps = tracks.between(track[frames, None], track[frames])
            speeds = np.hypot(steps[..., 0], steps[..., 2]) / np.maximum(times, _CYCLE[0])
            seams, turns = distance_map(clouds[frames], clouds[frames]) / database.size, steps[..., HEADING]
            fits = (times >= _CYCLE[0]) & (times <= _CYCLE[1]) & (frames <= ends[frames, None])
            fits &= (seams < _SEAM) & (np.abs(turns) < 0.5 * _MOST_TURN) & (speeds > MOVING * database.size)
            costs = np.where(fits, seams + 0.2 * np.abs(turns) + 0.3 * np.abs(speeds / speed - 1.0), np.inf)
            costs = costs.round(6)  # A looped walk has equal strides, and rounding error must not choose.
            if costs.min() < best:
                a, b = np.unravel_index(costs.argmin(), costs.shape)
                best, found = costs.min(), clip[frames[a] - start : frames[b] - start + 1]
    if found is None:
        raise InputError(
            "No clip has a whole straight stride to repeat along the path. Add a straight walk or run of "
            "three steps or more, or a cycle."
        )
    return found


def _line(track: Floats) -> Floats:
    """The place at the start of a track that faces its end."""
    x, _, z = track[-1] - track[0]
    return np.array([track[0, 0], math.atan2(x, z), track[0, 2]])


def _lay(walk: Clip, route: Route, size: float) -> Clip:
    """Bend the space round a straight `walk`. Each foot goes by where it is, so a planted one stays put."""
    curve = Route(smoothed(route.places[:, GROUND], _CORNER * size / SPACING))
    bends = np.abs(np.diff(curve.places[:, HEADING])) / SPACING
    if bends.max() > 1.0 / (_TIGHTEST * size):
        progress = float(bends.argmax() / len(bends) * route.length)
        raise cannot_follow(
            route, progress, "One clip cannot bend so far: round the corner, or use matching."
        )
    track = tracks.track_of(walk)
    walk = tracks.carried(walk, _line(track), np.zeros(3))
    walk = walk[: int(np.argmax(np.append(walk.translations[:, h.HIPS, 2], np.inf) >= curve.length)) + 1]
    forward, feet = np.array([0.0, 0.0, 1.0]), body.bodies_of(walk)[:, list(h.FOOT)]
    toes = walk.world_positions()[:, h.TOE, 2]
    under = curve.at(toes)
    feet[..., 4:] = tracks.turned(feet[..., 4:] - toes[..., None] * forward, under[..., HEADING])
    feet[..., 4:] += under * (1.0, 0.0, 1.0)
    feet[..., :4] = quaternions.multiply(tracks.turn_of(under[..., HEADING]), feet[..., :4])
    along, planted = walk.translations[:, h.HIPS, 2], foot_contacts(walk)
    bent = tracks.carried(walk, along[:, None] * forward, curve.at(along))
    bodies = place_feet(body.bodies_of(bent), feet, walk.fps, sink=_SINK * size, weight_on=planted)
    return lock_feet(body.with_bodies(bent, bodies), planted)
