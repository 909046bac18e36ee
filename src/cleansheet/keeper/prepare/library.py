"""Everything that the warp engine plays for one keeper, as clips."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cleansheet.editing.feet import lock_feet
from cleansheet.editing.ground import keep_above_ground
from cleansheet.errors import InputError
from cleansheet.geometry.arrays import Bools
from cleansheet.keeper.build import Build
from cleansheet.keeper.prepare.gaps import fillers
from cleansheet.keeper.prepare.keyed_poses import get_up, living, standing_tall
from cleansheet.keeper.prepare.moves import PhasedSave, both_sides, mended
from cleansheet.keeper.prepare.techniques import Performed, all_techniques
from cleansheet.keeper.prepare.zones import zones_of
from cleansheet.keeper.repertoire import Reference
from cleansheet.motion.clip import Clip
from cleansheet.motion.contacts import foot_contacts
from cleansheet.motion.mirror import mirror_standard
from cleansheet.runtime.asset import WARP, Ability, Move
from cleansheet.runtime.warp import block
from cleansheet.runtime.warp.limb_rate_limits import SNATCH
from cleansheet.synthesis.gait_cycles import Cycle

_SPRINT = 7.0  # m/s, for the built-in keeper
_FETCH_RANGE = 7.0  # m
_PICK_UP_DEPTH = 0.5  # m, for the built-in keeper


class WayUp(NamedTuple):
    """A get-up."""

    clip: Clip
    planted: Bools
    own: bool
    """Whether it is the user's."""
    cradles: bool = False
    """Whether it begins by curling round a held ball."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Library:
    build: Build
    engine: int
    moves: tuple[PhasedSave, ...]
    zones: tuple[Move, ...]
    """The runtime's record of each move."""
    set_position: Clip
    at_ease: Clip
    dejected: Clip
    get_ups: tuple[WayUp, ...]
    techniques: tuple[Performed, ...]
    ability: Ability
    snatch: float
    """As `Header.snatch`."""
    cycles: tuple[Cycle, ...] = ()
    """The user's own gaits."""


def library_of(
    build: Build,
    built_in: Sequence[Reference],
    own: Sequence[Reference],
    *,
    idle: Clip | None,
    get_ups: Sequence[Clip],
) -> Library:
    """The user's `own` saves, with the `built_in` ones, or else `fillers`, where those do not reach.

    All are on `build`.
    """
    built_in = [mended(save, build, from_clips=False) for save in built_in]
    own = [mended(save, build, from_clips=True) for save in own]
    library = as_they_are(build, built_in, own, idle=idle, get_ups=get_ups)
    if built_in:
        return library
    moves = (*library.moves, *fillers(library.moves, build))
    # If all his own saves end standing, his get-up was not made to follow the way that they lie.
    lies = any(move.ends_down for move in library.moves)
    ways = tuple(way for way in library.get_ups if lies or not way.own)
    return replace(library, moves=moves, zones=tuple(zones_of(moves, build)), get_ups=ways)


def as_they_are(
    build: Build,
    built_in: Sequence[Reference],
    own: Sequence[Reference],
    *,
    idle: Clip | None,
    get_ups: Sequence[Clip],
) -> Library:
    """`library_of` for saves that are not to be mended."""
    moves = tuple(
        move
        for saves, from_clips in ((own, True), (built_in, False))
        for save in saves
        for move in both_sides(save, build, from_clips=from_clips)
    )
    if not moves:
        raise InputError("The keeper has no saves. Give him some clips, or let the built-in ones fill in.")
    cleaned = (keep_above_ground(lock_feet(clip), shape=build.shape) for clip in get_ups)
    ways = [
        *(WayUp(*get_up(build, prone=prone), own=False) for prone in (False, True)),
        WayUp(*get_up(build, cradling=True), own=False, cradles=True),
        *(WayUp(clip, foot_contacts(clip), own=True) for clip in cleaned),
    ]
    set_position = living(moves[0].clip if idle is None else idle, build)
    return Library(
        build=build,
        engine=WARP,
        moves=moves,
        zones=tuple(zones_of(moves, build)),
        set_position=set_position,
        at_ease=standing_tall(set_position, build, dejected=False),
        dejected=standing_tall(set_position, build, dejected=True),
        get_ups=tuple(
            side
            for way in ways
            for side in (way, way._replace(clip=mirror_standard(way.clip), planted=way.planted[:, ::-1]))
        ),
        techniques=all_techniques(build),
        ability=Ability.new(
            sprint=_SPRINT * build.size**0.5,
            block_across=(0.0, block.REACH[0] * build.size),
            block_height=block.REACH[1] * build.size,
            fetch_range=_FETCH_RANGE,
            pick_up_depth=_PICK_UP_DEPTH * build.size,
        ),
        snatch=SNATCH,
    )
