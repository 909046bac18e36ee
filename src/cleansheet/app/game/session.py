"""The game's rules and its clock, with nothing of the page."""

from dataclasses import dataclass

from cleansheet.app.game.kick import kick, spot_near
from cleansheet.app.game.take import Moment, Take
from cleansheet.app.game.verdict import apparent_outcome, verdict_on
from cleansheet.errors import require_number
from cleansheet.football.goal import Goal
from cleansheet.football.shot import Shot
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.match import Match
from cleansheet.keeper.referee import Outcome
from cleansheet.keeper.replay import FPS, Replay
from cleansheet.motion import humanoid as h

SHOTS = 5
"""In a shoot-out."""
_HURRY = 4  # Frames played for each one shown, while a shot waits for him to get back.
_SHORTEST_TAKE, _LONGEST_TAKE = 3.0, 20.0  # s; after the longer, a keeper who cannot get up is stood up
_ON_HIS_FEET = 0.4  # s for which he is shown standing at the end of a take
_LYING = 0.45  # m: a keeper whose hips end a take lower than this is stood up too
_PATIENCE = 10.0  # s that a shot waits for him to be set


@dataclass
class Playhead:
    """Where a replay is."""

    time: float = 0.0
    speed: float = 0.5
    playing: bool = True


class Game:
    """Shoot-outs against one keeper, and a `rival` who faces the same shots on another engine."""

    def __init__(
        self, keeper: Keeper, *, goal: Goal | None = None, seed: int = 0, drill: bool = False
    ) -> None:
        self.keeper, self.goal = keeper, goal or Goal()
        self.spot = self.goal.penalty_ball
        self.drill = drill
        """Whether a shot with no power is slow, and not at a real penalty's pace."""
        self.rival: Keeper | None = None
        self.results: list[Outcome] = []
        """Of the present shoot-out."""
        self.take: Take | None = None
        """The shot being played, or the last."""
        self.playhead: Playhead | None = None
        self.waiting: Shot | None = None
        """A shot that is taken as soon as he is set."""
        self._seed, self._standing, self._waited = seed, 0, 0
        self._new_matches()

    @property
    def moment(self) -> Moment:
        """What to show."""
        return self.take.at(self.playhead.time) if self.take and self.playhead else self._live

    @property
    def in_play(self) -> bool:
        """Whether a shot is still being recorded."""
        return self.take is not None and self.take.replay is None

    @property
    def in_doubt(self) -> bool:
        """Whether the last shot has no result yet. Until it has, the player can only watch."""
        return self.take is not None and self.take.verdict is None

    def shoot(self, x: float, y: float, *, power: float = 0.0, curl: float = 0.0) -> None:
        if not self.in_doubt:
            self.waiting = kick(self.spot, self.goal, x, y, power=power, curl=curl, drill=self.drill)
            self.playhead, self._waited = None, 0

    def place_ball(self, x: float, z: float) -> None:
        if not self.in_doubt:
            spot = spot_near(x, z, self.goal.penalty_ball)
            self.finish_take()
            self.spot, self.playhead, self.waiting = spot, None, None
            self._put_ball_back()

    def restart(self) -> None:
        """Begin a new shoot-out. A shot in play is finished first, and can still be replayed."""
        self.finish_take()
        self.results, self.playhead, self.waiting = [], None, None

    def change_keeper(self, keeper: Keeper, rival: Keeper | None = None) -> None:
        """Another keeper means a new shoot-out. The last shot is kept unless he has another body now."""
        self.finish_take()
        if keeper is not self.keeper:
            self.restart()
        if keeper.cast is not self.keeper.cast:
            self.take, self.playhead = None, None
        self.keeper, self.rival = keeper, rival
        self._new_matches()

    def replay(
        self, *, time: float | None = None, speed: float | None = None, playing: bool | None = None
    ) -> None:
        """Show the last shot again, or change how it is being shown."""
        if self.take is None or self.in_doubt:
            return
        self.finish_take()
        self.waiting, self.playhead = None, (head := self.playhead or Playhead())
        if time is not None:
            head.time = min(require_number("time", time, low=0.0), self.take.duration)
        if speed is not None:
            head.speed = require_number("speed", speed, low=0.01, high=4.0)
        if playing is not None:
            head.playing = bool(playing)
            if playing and head.time >= self.take.duration:
                head.time = 0.0

    def resume(self) -> None:
        """Leave the replay."""
        self.playhead = None

    def finish_take(self) -> None:
        """Play the rest of the shot at once."""
        while self.in_play:
            self._advance()

    def step(self) -> None:
        """Move on by one frame of the page."""
        if self.take and (head := self.playhead):
            if head.playing:
                head.time = min(head.time + head.speed / FPS, self.take.duration)
                head.playing = head.time < self.take.duration
            return
        for _ in range(_HURRY):
            if self.waiting and not self.in_play and self._set():
                self._begin(self.waiting)
            self._advance()
            if self.waiting is None:
                break

    def _set(self) -> bool:
        self._waited += 1
        return self._match.engine.ready or self._waited > _PATIENCE * FPS

    def _new_matches(self) -> None:
        self._seed += 1
        self._match = Match(self.keeper, goal=self.goal, seed=self._seed)
        self._rival = Match(self.rival, goal=self.goal, seed=self._seed) if self.rival else None
        self._put_ball_back()
        self._live = Moment.after_step(self._match, self._rival, 0.0)

    def _put_ball_back(self) -> None:
        for match in filter(None, (self._match, self._rival)):
            match.place_ball(self.spot)

    def _begin(self, shot: Shot) -> None:
        if self._rival:  # Only from one seed do the two see the same ball and make the same guess.
            self._new_matches()
        for match in filter(None, (self._match, self._rival)):
            match.shoot(shot)
        if len(self.results) == SHOTS:
            self.results = []
        self.take = Take([Moment.after_step(self._match, self._rival, 0.0)])
        self.waiting, self._standing = None, 0

    def _advance(self) -> None:
        self._live = Moment.after_step(self._match, self._rival, 1.0 / FPS)
        if self.take and self.in_play:
            self.take.add(self._live)
            self._judge(self.take)
            self._end_if_over(self.take)

    def _judge(self, take: Take) -> None:
        before, now = (moment.frame for moment in take.moments[-2:])
        outcome = self._match.outcome or apparent_outcome(take.events, before, now)
        if outcome and (take.verdict is None or take.verdict.outcome != outcome):
            self.results = [*(self.results[:-1] if take.verdict else self.results), outcome]
            take.verdict = verdict_on(outcome, self._match, [moment.frame for moment in take.moments])
        if self._rival and self._rival.outcome and take.rival_verdict is None:
            frames = [moment.rival for moment in take.moments if moment.rival]
            take.rival_verdict = verdict_on(self._rival.outcome, self._rival, frames)

    def _end_if_over(self, take: Take) -> None:
        matches = [match for match in (self._match, self._rival) if match]
        up = all(match.outcome and match.engine.standing for match in matches)
        self._standing = self._standing + 1 if up else 0
        stuck = take.duration > _LONGEST_TAKE
        if not stuck and (self._standing < _ON_HIS_FEET * FPS or take.duration < _SHORTEST_TAKE):
            return
        if self._match.outcome:
            take.replay = Replay.of(self._match, [moment.frame for moment in take.moments])
        else:
            self.take = None
        if stuck or self._live.frame.body[h.HIPS, 5] < _LYING * self.keeper.build.size:
            self._new_matches()
        self._put_ball_back()
