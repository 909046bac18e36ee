"""Everything that the warp engine plays for one keeper, prepared once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cleansheet.editing.feet import lock_feet
from cleansheet.editing.ground import keep_above_ground
from cleansheet.errors import InputError
from cleansheet.football.goal import Goal
from cleansheet.geometry import quat, vec
from cleansheet.geometry.arrays import Bools, Floats, frozen
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.build import Build
from cleansheet.keeper.posts import step_aside
from cleansheet.keeper.repertoire import Reference
from cleansheet.keeper.warp.between import get_up, living
from cleansheet.keeper.warp.moves import Move, prepare
from cleansheet.keeper.warp.zones import Zones, zones_of
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.contacts import foot_contacts
from cleansheet.motion.mirror import mirror_standard
from cleansheet.motion.shape import Shape
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place
from cleansheet.synthesis.player import Playback

# Where the thesis's five clips meet the ball: its low, middle and high catch, and its short and long dive.
_THESIS_TARGETS = ((0.0, 0.2), (0.0, 1.3), (0.0, 2.35), (1.4, 0.5), (2.6, 1.1))


_GLANCES = 10  # poses of a get-up that are checked against the posts
_OWN_GET_UP = 0.25  # how much less well than the built-in one the user's get-up may match


class GetUp:
    """One way up from the ground."""

    def __init__(self, clip: Clip, planted: Bools, *, own: bool) -> None:
        self._clip, self._planted, self.own = clip, frozen(planted, np.bool_), own
        bodies = body.bodies_of(clip)
        (self._up, self._start), self._end = _lying(bodies[0]), facing.place_of(bodies[-1])
        self._outline = bodies[:: max(len(bodies) // _GLANCES, 1)]

    def fit(self, up: Vec, spine: Place) -> float:
        heading = self._end[1] + spine[1] - self._start[1]
        return vec.dot(up, self._up) + 0.2 * math.cos(heading)

    def begin(self, pose: Floats, shape: Shape, goal: Goal) -> Playback:
        """From where he lies, or a little further from a post that would be in his way."""
        x, heading, z = place = facing.aligning(self._start, _lying(pose)[1])
        bodies = self._outline.copy()
        for later in bodies:
            facing.move(later, place)
        across, _, out = step_aside(bodies, shape, goal)
        return Playback(self._clip, self._planted, place=(x + across, heading, z + out))


def _lying(pose: Floats) -> tuple[Vec, Place]:
    """Which way is up for his hips, and where they lie with which way his spine points from there."""
    (x, _, z), (neck_x, _, neck_z) = body.position(pose, h.HIPS), body.position(pose, h.NECK)
    return quat.rotate(quat.inverse(body.rotation(pose, h.HIPS)), vec.Y), (
        x,
        math.atan2(neck_x - x, neck_z - z),
        z,
    )


@dataclass(frozen=True, eq=False)
class Library:
    build: Build
    physical: bool
    """Off for the thesis's engine, which mends neither flight nor feet."""
    moves: tuple[Move, ...]
    zones: Zones
    """One for each move."""
    set_position: Clip
    get_ups: tuple[GetUp, ...]

    def get_up_for(self, pose: Floats, *, holding: bool) -> GetUp:
        """The get-up that starts most nearly as he lies, and leaves him facing the field.

        Only a built-in one is sure to leave both hands free for a ball.
        """
        up, spine = _lying(pose)
        return max(
            self.get_ups, key=lambda way: way.fit(up, spine) + way.own * (-9.0 if holding else _OWN_GET_UP)
        )


def library_of(
    build: Build,
    built_in: Sequence[Reference],
    own: Sequence[Reference] = (),
    *,
    idle: Clip | None = None,
    get_ups: Sequence[Clip] = (),
    physical: bool = True,
) -> Library:
    """The user's `own` saves, with the `built_in` ones where those do not reach. All are on `build`."""
    if not physical and built_in:
        nearest = (
            min(built_in, key=lambda save: float(np.hypot(save.ball[0] - x, save.ball[1] - y)))
            for x, y in build.size * np.array(_THESIS_TARGETS)
        )
        built_in = list(dict.fromkeys(nearest))
    moves = tuple(
        move
        for saves, from_clips in ((own, True), (built_in, False))
        for save in saves
        for move in prepare(save, build, from_clips=from_clips, repair=physical)
    )
    if not moves:
        raise InputError("The keeper has no saves. Give him some clips, or let the built-in ones fill in.")
    cleaned = (keep_above_ground(lock_feet(clip), shape=build.shape) for clip in get_ups)
    ways = [
        *((*get_up(build, prone=prone), False) for prone in (False, True)),
        *((clip, foot_contacts(clip), True) for clip in cleaned),
    ]
    return Library(
        build,
        physical,
        moves,
        zones_of(moves, build, physical=physical),
        living(moves[0].clip if idle is None else idle, build),
        tuple(
            GetUp(*way, own=own)
            for clip, planted, own in ways
            for way in ((clip, planted), (mirror_standard(clip), planted[:, ::-1]))
        ),
    )
