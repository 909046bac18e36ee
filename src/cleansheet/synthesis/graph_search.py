"""Searching a motion graph for the walk that stays nearest a route.

A beam of walks grows by `STRIDE` frames at a time. In each stride a walk plays on or takes one
transition. Nothing is steered: he goes only where the clips take him.
"""

from typing import NamedTuple

import numpy as np

from cleansheet.geometry.arrays import Bools, Floats, Ints
from cleansheet.synthesis import tracks
from cleansheet.synthesis.database import Database, future, run_ends
from cleansheet.synthesis.preparing import FPS
from cleansheet.synthesis.route import Route, cannot_follow
from cleansheet.synthesis.tracks import GROUND, HEADING

STRIDE = 12
"""Frames that are sure to follow each transition's target within the graph."""

_BEAM = 300
_LOOK_AHEAD = 0.5  # s for which a walk is imagined to play on when it is ranked
# Costs are in squared metres off the route, for one stride.
_HEADING_COST = 0.05  # for each squared radian
_PACE_COST = 0.2  # for each squared share by which the speed is off
_CUT_COST, _DISTANCE_COST = 0.01, 6.0  # for a transition, and for each squared metre between its poses
_TUMBLE_COST = 2.0  # for each frame that is not on foot
_CELL = (0.12, 0.1, 0.5)  # m across, rad and m along, within which two walks at one frame are one


class Edges(NamedTuple):
    """A `MotionGraph`'s fields."""

    database: Database
    kept: Bools
    sources: Ints
    targets: Ints
    distances: Floats


def search_route(graph: Edges, route: Route, speed: float, tolerance: float) -> list[int]:
    """The frames of the best walk found from the start of `route` to its end."""
    database = graph.database
    track, ends = database.track, run_ends(database, graph.kept)
    ahead = future(database, np.array([_LOOK_AHEAD]))[:, 0]
    off_foot: Ints = np.cumsum(~database.on_foot)
    frames = np.flatnonzero(graph.kept)[:: 1 + int(graph.kept.sum()) // (10 * _BEAM)]
    places = np.tile(route.at(0.0), (len(frames), 1))
    progress, costs = np.zeros((2, len(frames)))
    history: list[Ints] = []
    stride_length = speed * STRIDE / FPS
    while progress[costs.argmin()] < route.length:
        walks, sources, targets, charges = _moves(graph, frames, ends)
        starts = frames[walks]
        frames = targets + STRIDE - (sources - starts)
        places = tracks.compose(places[walks], tracks.between(track[starts], track[sources]))
        places = tracks.compose(places, tracks.between(track[targets], track[frames]))
        reached, offsets, errors = _project(route, places, progress[walks] + stride_length)
        pace = (reached - progress[walks]) / stride_length - 1.0
        tumbles = off_foot[sources] - off_foot[starts] + off_foot[frames] - off_foot[targets]
        charges += _PACE_COST * pace**2 + _TUMBLE_COST * tumbles
        costs = costs[walks] + charges + errors
        coming = _project(route, tracks.compose(places, ahead[frames]), reached + speed * _LOOK_AHEAD)[2]
        alive = np.flatnonzero(np.abs(offsets[:, 0]) < tolerance)
        # A walk that takes three times too long has stopped or is going round in circles.
        if not len(alive) or len(history) > 20 + 3.0 * route.length / min(stride_length, STRIDE / FPS):
            raise cannot_follow(
                route,
                float(progress.max()),
                "The graph has no way to do that: add clips that do, or ease the path, or use matching.",
            )
        order = alive[np.argsort((costs + coming)[alive])][: 8 * _BEAM]
        offsets[:, 2] = reached
        cells = np.floor(offsets[order] / _CELL) @ (1e3, 1.0, 1e6) + frames[order] // 4 * 1e10
        best = order[np.sort(np.unique(cells, return_index=True)[1])[:_BEAM]]
        frames, places, progress, costs = frames[best], places[best], reached[best], costs[best]
        history.append(np.column_stack((walks, starts, sources, targets))[best])
    played, walk = [], int(costs.argmin())
    for moves in reversed(history):
        walk, start, source, target = moves[walk].tolist()
        played += reversed(
            [*range(start, source + 1), *range(target + 1, target + STRIDE - (source - start))]
        )
    return played[::-1]


def _moves(graph: Edges, frames: Ints, ends: Ints) -> tuple[Ints, Ints, Ints, Floats]:
    """Each way to play a stride from `frames`: which of them, the cut's source and target, and its cost.

    Playing on is a cut from a frame to itself.
    """
    first = np.searchsorted(graph.sources, frames)
    counts = np.searchsorted(graph.sources, np.minimum(frames + STRIDE, ends[frames] + 1)) - first
    cutting = np.repeat(np.arange(len(frames)), counts)
    ways = np.arange(counts.sum()) + (first - np.cumsum(counts) + counts)[cutting]
    staying = np.flatnonzero(frames + STRIDE <= ends[frames])
    return (
        np.concatenate((cutting, staying)),
        np.concatenate((graph.sources[ways], frames[staying])),
        np.concatenate((graph.targets[ways], frames[staying])),
        np.concatenate((_CUT_COST + _DISTANCE_COST * graph.distances[ways] ** 2, np.zeros(len(staying)))),
    )


def _project(route: Route, places: Floats, guess: Floats) -> tuple[Floats, Floats, Floats]:
    """How far along the route `places` are, their steps from it, and what being there costs."""
    along = guess + np.clip(tracks.between(route.at(guess), places)[:, 2], -1.0, 1.0)
    offsets = tracks.between(route.at(along), places)
    return (
        along,
        offsets,
        np.square(offsets[:, GROUND]).sum(axis=1) + _HEADING_COST * offsets[:, HEADING] ** 2,
    )
