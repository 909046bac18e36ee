"""The warp and thesis engines, which are all in the runtime. This only calls it, and looks inside."""

from dataclasses import dataclass

import numpy as np

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.records import assign
from cleansheet.keeper.engine import Engine
from cleansheet.keeper.prepare.library import Library
from cleansheet.keeper.prepare.moves import PhasedSave
from cleansheet.keeper.prepare.packing import Packed
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.runtime import entry
from cleansheet.runtime.entry import ONE_FRAME, Summary
from cleansheet.runtime.game_ball import Input
from cleansheet.runtime.intent import ACTIVITIES
from cleansheet.runtime.match import MatchState
from cleansheet.runtime.state import State
from cleansheet.runtime.warp import engine
from cleansheet.runtime.warp.dive import Dive
from cleansheet.synthesis.facing import Place

NO_TAPE = np.zeros(0, np.uint8)


@dataclass(frozen=True, eq=False)
class BentSave:
    """A copy of a save that he was making, for those who draw it."""

    move: PhasedSave
    edited: Dive
    asset: Packed

    @property
    def place(self) -> Place:
        x, heading, z = self.edited.place.tolist()
        return x, heading, z

    def is_like(self, other: "BentSave") -> bool:
        """Whether both are copies of one save, perhaps at different times."""
        same_edit = np.array_equal(self.edited.fit.edit, other.edited.fit.edit)
        return self.move is other.move and self.place == other.place and same_edit

    def poses(self, times: Floats) -> Floats:
        """The bodies (n, 22, 7) at `times` since it began."""
        poses = np.empty((len(times), h.BODY, 7))
        entry.dive_poses(self.asset.memory, self.edited, times, poses)
        return poses


class WarpEngine(Engine):
    tick = engine.TICK

    def __init__(self, library: Library, asset: Packed, state: State) -> None:
        super().__init__(asset, state)
        self._library, self._memory = library, asset.memory

    @property
    def dive(self) -> BentSave | None:
        """The save that he is making, or made last."""
        playing, copy = self.state.warp.dive, Dive.new()
        assign(copy, playing)
        return BentSave(self._library.moves[playing.move], copy, self.asset) if playing.duration else None

    @property
    def hand_targets(self) -> Floats | None:
        """(2, 3): the centre of the ball that each hand is reaching for or holding, if any."""
        hands = self.state.warp.hands
        if not hands.progress:
            return None
        return np.array(
            [body.point(self.pose, h.CHEST, (x, y, z)) for x, y, z in hands.grip.centres.tolist()]
        )

    def step_with_game(self, given: Input) -> Summary:
        return entry.step_with_game(self._memory, self.state, given)

    def step_match(self, match: MatchState, given: Input, dt: float) -> Summary:
        return entry.play_match(self._memory, match, given, dt, ONE_FRAME, NO_TAPE)[0]

    def activity_name(self, activity: int) -> str:
        return ACTIVITIES[activity]

    def _tick(self) -> None:
        entry.tick(self._memory, self.state)

    def _close_hands(self) -> bool:
        return entry.close_hands(self._memory, self.state)

    def _save(self, move: int) -> tuple[str, bool]:
        save = self._library.moves[move]
        return save.reference.name, save.from_clips
