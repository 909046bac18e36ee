"""The game's rules and its clock, with nothing of the page."""

from dataclasses import dataclass

from cleansheet.app.game.kick import Aim
from cleansheet.app.game.modes import MODES
from cleansheet.app.game.play import Play, Result
from cleansheet.app.game.take import Moment, Take
from cleansheet.app.game.verdict import verdict_on
from cleansheet.errors import InputError, require_number
from cleansheet.football.goal import Goal
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.match import Match
from cleansheet.keeper.replay import FPS
from cleansheet.motion import humanoid as h

SHOTS = 5
"""In a round."""
_HURRY = 4  # Frames played for each one shown, while a shot waits for him to get back.
_LINGER = 1.6  # s for which a take goes on after its result, at least
_LONGEST_TAKE = 22.0  # s, after which a keeper who cannot get up is stood up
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
    """Rounds of one mode against one keeper, and a `rival` who faces the same shots on another engine."""

    def __init__(
        self, keeper: Keeper, *, goal: Goal | None = None, seed: int = 0, drill: bool = False
    ) -> None:
        self.keeper, self.goal = keeper, goal or Goal()
        self.mode = next(iter(MODES))
        self.drill = drill
        """Whether a shot with no power is slow, and not at a real penalty's pace."""
        self.rival: Keeper | None = None
        self.results: list[Result] = []
        """Of the present round."""
        self.take: Take | None = None
        """The shot being played, or the last."""
        self.playhead: Playhead | None = None
        self.waiting: Aim | None = None
        """A shot that is taken as soon as he is set."""
        self._spots: dict[str, Vec] = {}
        self._seed, self._plays, self._standing, self._waited, self._decided = seed, seed << 32, 0, 0, 0.0
        self._new_matches()

    @property
    def moment(self) -> Moment:
        """What to show."""
        return self.take.at(self.playhead.time) if self.take and self.playhead else self._live

    @property
    def in_play(self) -> bool:
        """Whether a shot is still being recorded."""
        return self.take is not None and not self.take.finished

    @property
    def in_doubt(self) -> bool:
        """Whether the last shot has no result yet."""
        return self.take is not None and self.take.verdict is None

    def shoot(self, x: float, y: float, *, power: float = 0.0, curl: float = 0.0) -> None:
        """Begin the next play, or in this one shoot a ball that is being dribbled or has come loose."""
        aim = Aim.checked(self.goal, x, y, power, curl)
        if not self.in_doubt:
            self.waiting, self.playhead, self._waited = aim, None, 0
        for play in self._both() if self.in_doubt else ():
            if play.control in ("aim", "dribble"):
                play.aim = aim

    def start(self) -> None:
        """Begin the next play, in a mode that needs no aim for that."""
        if not self.in_doubt:
            self.shoot(0.0, 0.5 * self.goal.height)

    def steer(self, side: float) -> None:
        side = require_number("side", side, low=-1.0, high=1.0)
        for play in self._both() if self.in_doubt else ():
            play.steer(side)

    def dive(self, x: float, y: float) -> None:
        aim = Aim.checked(self.goal, x, y, 0.0, 0.0)
        for play in self._both() if self.in_doubt else ():
            play.dive(aim.x, aim.y)

    def place_ball(self, x: float, z: float) -> None:
        """Move a free kick, or the place that a corner is crossed to."""
        spot = require_number("x", x), 0.0, require_number("z", z)
        if not self.in_doubt:
            self.finish_take()
            self._spots[self.mode], self.playhead, self.waiting = spot, None, None
            self._set_up()

    def choose(self, mode: str, *, drill: bool | None = None) -> None:
        """Begin a new round of one of `MODES`."""
        if not isinstance(mode, str) or mode not in MODES:
            raise InputError(f"There is no mode {mode!r}. Choose from {', '.join(MODES)}.")
        self.restart()
        self.drill = self.drill if drill is None else bool(drill)
        if mode != self.mode:
            self.mode, self.take = mode, None
        self._new_matches()

    def restart(self) -> None:
        """Begin a new round. A shot in play is finished first, and can still be replayed."""
        self.finish_take()
        self.results, self.playhead, self.waiting = [], None, None

    def change_keeper(self, keeper: Keeper, rival: Keeper | None = None) -> None:
        """Another keeper means a new round. The last shot is kept unless he has another body now."""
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
        return self.play.match.engine.ready or self._waited > _PATIENCE * FPS

    def _both(self) -> list[Play]:
        return [self.play, self._rival] if self._rival else [self.play]

    def _new_matches(self) -> None:
        self._seed += 1
        keepers = filter(None, (self.keeper, self.rival))
        self._matches = [Match(keeper, goal=self.goal, seed=self._seed) for keeper in keepers]
        self._set_up()

    def _set_up(self) -> None:
        kind, spot = MODES[self.mode], self._spots.get(self.mode)
        self.play, *rivals = (
            kind(one, spot=spot, drill=self.drill, seed=self._plays) for one in self._matches
        )
        self._rival = rivals[0] if rivals else None
        self._live = Moment.after_step(self.play, self._rival, 0.0)

    def _begin(self, aim: Aim) -> None:
        if self._rival:  # Only from one seed do the two see the same ball and make the same guess.
            self._new_matches()
        for play in self._both():
            play.start(aim)
        if len(self.results) == SHOTS:
            self.results = []
        self.take = Take([Moment.after_step(self.play, self._rival, 0.0)], self.keeper.cast)
        self.waiting, self._standing, self._plays = None, 0, self._plays + 1

    def _advance(self) -> None:
        self._live = Moment.after_step(self.play, self._rival, 1.0 / FPS)
        if self.take and self.in_play:
            self.take.add(self._live)
            self._judge(self.take)
            self._end_if_over(self.take)

    def _judge(self, take: Take) -> None:
        result = self.play.result
        if result and (take.verdict is None or take.verdict.outcome != result):
            self.results = [*(self.results[:-1] if take.verdict else self.results), result]
            take.verdict = verdict_on(self.play, [moment.frame for moment in take.moments])
            self._decided = take.duration
        take.rival_result = self._rival.result if self._rival else None

    def _end_if_over(self, take: Take) -> None:
        up = all(play.result and play.match.engine.standing for play in self._both())
        self._standing = self._standing + 1 if up else 0
        stuck = take.duration > _LONGEST_TAKE
        if not stuck and (self._standing < _ON_HIS_FEET * FPS or take.duration < self._decided + _LINGER):
            return
        take.finished = True
        if stuck or self._live.frame.body[h.HIPS, 5] < _LYING * self.keeper.build.size:
            self._new_matches()
        else:
            self._set_up()
