"""One attempt at goal, from the ball being put down to its result. This is a penalty: see `modes`."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from cleansheet.app.game.kick import DRIVEN, HEADED, RUNNING, Aim, Technique, kick, scattered
from cleansheet.app.game.outfield.footballer import TOP_SPEED, Appointment, Footballer, bearing
from cleansheet.app.game.outfield.moves import moves
from cleansheet.app.game.wall import Wall
from cleansheet.football.ball import POSITION, SPIN, VELOCITY
from cleansheet.football.flight import predict
from cleansheet.football.shot import MAX_SPIN, Shot
from cleansheet.geometry import quaternions, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import ZERO, Vec
from cleansheet.keeper.engine import Decision
from cleansheet.keeper.frame import Frame
from cleansheet.keeper.match import Match
from cleansheet.keeper.players import Player
from cleansheet.keeper.referee import Event, Outcome
from cleansheet.keeper.replay import FPS

Result = Outcome | Literal["wall"]
HANDS = ("palm", "fingers")

_ANGLED = 0.3  # rad from the left of the shot's line that he runs in at, for a still ball
_MISKICK = 0.3  # m from where he expected the ball, beyond which he misses it
_VOLLEY = 0.6  # m: the highest ball that he kicks
_NEAREST = 1.5  # m from the goal line, or from the wall, within which he does not follow up
_CHASE = 2.6  # s within which he must be able to get to a rebound
_SETTLING = 0.1  # s after a touch at which a ball has come loose
_DITHER = 2.0  # s after that touch by which the player must have asked for a shot
_MOST_SHOTS = 3
_STANDING_OFF = 2.5  # m from a rebound that he runs to, until he is told to shoot
_CLEARED = 0.3  # s after its last touch by which a ball that is going away has been cleared
_PAST = 0.5  # m outside a post from which one that is going wider is going away
_LONGEST = 16.0  # s


class Play:
    """The game adds three kinds of event to the match's: `header`, `dribble` and `wall`."""

    title = "Shoot-out"
    camera = "Kicker"
    """Which of the page's cameras shows it best just now."""
    opening = "aim"
    """How the player begins it: with an `aim`, or with a bare `start`."""
    moved = ""
    """What he may move before that, if anything."""
    run_up = 1.1  # s
    technique = DRIVEN
    rebounds = True

    def __init__(self, match: Match, *, spot: Vec | None = None, drill: bool = False, seed: int = 0) -> None:
        """`spot` is where the player has asked for it, if the mode lets him choose."""
        self.match, self.drill, self.rng = match, drill, np.random.default_rng(seed)
        self.spot = self.spot_near(spot)
        """Where the shot will be from."""
        self.attackers: list[Footballer] = []
        """The first is the one who shoots."""
        self.wall: Wall | None = None
        self.shots: list[Event] = []
        """The kicks and headers at goal."""
        self.events: list[Event] = []
        """Since the last of those."""
        self.result: Result | None = None
        self.decision: Decision | None = None
        self.loose = False
        """Whether there is a rebound that he can get to."""
        self.mark: Vec | None = None
        """Where the ball is going, if the player is being shown."""
        self.aim: Aim | None = None
        """For a ball that he has yet to get to."""
        self.began = math.inf
        self._due: Appointment | None = None
        self._made: list[Event] = []
        self._off_the_wall: Floats | None = None
        match.order("play")
        self.set_up()
        self.frame = self._earlier = match.step(0.0, players=self._players())

    # What a mode may change.

    def spot_near(self, asked: Vec | None) -> Vec:
        return self.match.goal.penalty_ball

    def set_up(self) -> None:
        """Put down the ball and the players."""
        self.match.place_ball(self.spot)
        self.attackers.append(self.behind(self.spot, ZERO))

    def begin(self, aim: Aim) -> None:
        self.run_up_to(self.attackers[0], kick(self.spot, aim, self.technique, drill=self.drill), ZERO)

    def act(self) -> None:
        """Called before each frame, from `begin` until the result."""

    def strike(self, ball: Vec, aim: Aim, technique: Technique) -> Shot:
        """The shot that he makes with a moving ball."""
        return kick(ball, scattered(ball, aim, technique, self.rng), technique, drill=self.drill)

    @property
    def control(self) -> str:
        """What the player can do while it is on: `aim`, `dribble` (which is to aim or steer), or `dive`."""
        return "aim" if self.loose else ""

    @property
    def carried(self) -> bool:
        """Whether the keeper is told that the first attacker has the ball."""
        return False

    def steer(self, side: float) -> None:
        """The player would take the ball further along x, this way."""

    def dive(self, x: float, y: float) -> None:
        """The player would have the keeper dive."""

    # What the modes share.

    @property
    def hits(self) -> list[Event]:
        """The ball's meetings with the keeper, the frame and the wall, since the last shot."""
        return [event for event in self.events if event.part or event.kind in ("woodwork", "wall")]

    @property
    def defenders(self) -> list[Footballer]:
        return self.wall.men if self.wall else []

    def behind(self, ball: Vec, target: Vec) -> Footballer:
        """A player at the start of his run-up."""
        return Footballer(self._kick_at(ball, target, 0.0).before(self.run_up), ball)

    def run_up_to(self, taker: Footballer, shot: Shot, target: Vec) -> None:
        """His boot and the match's kick meet the ball in the same frame."""
        self.match.shoot(shot, run_up=self.run_up)
        taker.appointment = self._kick_at(shot.position, target, self.match.time + self.run_up)

    def meet(self, due: Appointment | None) -> None:
        """The first attacker will shoot then, if the ball is there."""
        self._due = self.attackers[0].appointment = due

    def touch(self, kind: str, velocity: Vec, spin: Vec) -> Event:
        """A player sends the ball off from where it is."""
        self._send(velocity, spin)
        self._made.append(Event(kind, self.match.time, vec.of(self.frame.ball), vec.length(velocity)))
        return self._made[-1]

    def is_shot(self, event: Event) -> bool:
        return event.kind in ("kick", "header")

    def start(self, aim: Aim) -> None:
        self.began = self.match.time
        self.begin(aim)

    def step(self, dt: float) -> Frame:
        time, playing = self.match.time + dt, self.began <= self.match.time
        if dt and playing and self.result is None:
            self.act()
            self._follow_up()
        for player in self.attackers:
            player.step(time, dt)
        if self.wall:
            self.wall.step(time, dt)
            if dt and self.shots and not self.frame.held:
                self._meet(self.wall, dt)
        frame = self.match.step(dt, players=self._players())
        if self._made:
            frame, self._made = replace(frame, events=(*self._made, *frame.events)), []
        if dt:
            self._earlier, self.frame = self.frame, frame
        if playing:
            self._judge(frame)
        return frame

    def _kick_at(self, ball: Vec, target: Vec, time: float) -> Appointment:
        return Appointment(moves().kick, time, ball, bearing(ball, target) - _ANGLED)

    def _players(self) -> list[Player]:
        first, *others = self.attackers
        return [
            Player(first.position, first.velocity, has_ball=self.carried),
            *(Player(player.position, player.velocity) for player in others),
            *(Player(player.position, opponent=False) for player in self.defenders),
        ]

    def _ball(self) -> Floats:
        """Its state. A frame has no spin, so that is taken from how it has turned."""
        turn = quaternions.multiply(
            self.frame.ball_rotation, quaternions.inverse(self._earlier.ball_rotation)
        )
        return np.array([self.frame.ball, self.frame.ball_velocity, FPS * quaternions.to_rotvec(turn)])

    def _send(self, velocity: Vec, spin: Vec) -> None:
        self.match.deflect(velocity, spin=vec.toward(ZERO, spin, 0.999 * MAX_SPIN))

    def _meet(self, wall: Wall, dt: float) -> None:
        """A match's ball turns only between frames. So it goes straight to where a bounce leaves it."""
        ball, bounced = self._ball(), self._off_the_wall
        if bounced is not None:
            ball[VELOCITY:] = bounced[VELOCITY:]
            self._send(vec.of(ball[VELOCITY]), vec.of(ball[SPIN]))
        closing = wall.block(ball, dt)
        self._off_the_wall = None if closing is None else ball
        if closing is not None:
            self._send(vec.of((ball[POSITION] - self.frame.ball) / dt), vec.of(ball[SPIN]))
            self._made.append(Event("wall", self.match.time, vec.of(ball[POSITION]), closing))

    def _follow_up(self) -> None:
        """Shoot a moving ball that he has got to, and else go after one."""
        striker, now, hits = self.attackers[0], self.match.time, self.hits
        ball = striker.watching = vec.of(self.frame.ball)
        if self._due and self.aim:
            if now > self._due.time - 0.5 / FPS:
                if vec.distance(ball, self._due.point) < _MISKICK and not self.frame.held:
                    headed = self._due.move is moves().header
                    shot = self.strike(ball, self.aim, HEADED if headed else RUNNING)
                    self.touch("header" if headed else "kick", shot.velocity, shot.spin)
                self._due, self.aim, self.loose, striker.wanted = None, None, False, ZERO
            return
        rebound = self.rebounds and hits and _SETTLING < now - hits[-1].time < _DITHER
        meeting = self._meeting() if self.aim or (rebound and len(self.shots) < _MOST_SHOTS) else None
        self.loose = bool(hits and meeting)
        if meeting and self.aim:
            self.meet(meeting)
        elif meeting:
            way = vec.reject(vec.sub(meeting.point, striker.position), vec.Y)
            striker.wanted = vec.scale(
                vec.unit(way), vec.clamp(vec.length(way) - _STANDING_OFF, 0.0, TOP_SPEED)
            )
        elif hits:
            self.aim, striker.wanted = None, ZERO
        if meeting and self.match.outcome:  # The referee knows of no one who might follow up.
            self._send(vec.of(self.frame.ball_velocity), vec.of(self._ball()[SPIN]))

    def _meeting(self) -> Appointment | None:
        """The first time that he can get a boot to the ball."""
        points = predict(self._ball(), 1.0 / FPS, round(_CHASE * FPS))[:, POSITION]
        nearest = _NEAREST + max((man.position[2] for man in self.defenders), default=0.0)
        frames = np.flatnonzero((points[:, 1] < _VOLLEY) & (points[:, 2] > nearest))
        return self.attackers[0].first_kick(points[frames], frames / FPS, self.match.time)

    def _judge(self, frame: Frame) -> None:
        touches = len(self.hits)
        for event in frame.events:
            if self.is_shot(event):
                self.shots, self.events, touches = [*self.shots, event], [], 0
            self.events.append(event)
        kinds, hits = {event.kind for event in self.events}, self.hits
        if len(hits) > touches and self.aim:  # It is no longer going where he was.
            self.aim = None
            self.meet(None)
        if "goal" in kinds:
            self.result = "goal"
        elif self.result is None:
            self.decision = self.match.decision or self.decision
            (x, _, _), (across, _, out) = frame.ball, frame.ball_velocity
            leaving = out > 0.0 or (abs(x) > 0.5 * self.match.goal.width + _PAST and x * across > 0.0)
            cleared = hits and frame.time > hits[-1].time + _CLEARED and leaving
            dead = (cleared or self.match.outcome) and not self.loose and not self.aim
            if frame.held:
                self.result = "caught"
            elif dead or "out" in kinds or frame.time > self.began + _LONGEST:
                self.result = _kept_out_by(hits)
        if self.result:
            self.loose, self.mark, self.aim, self.attackers[0].wanted = False, None, None, ZERO
            if self._due:
                self.meet(None)


def _kept_out_by(hits: list[Event]) -> Result:
    if parts := [event.part for event in hits if event.part]:
        return "parried" if any(part.endswith(HANDS) for part in parts) else "blocked"
    if not hits:
        return "wide"
    return "wall" if hits[-1].kind == "wall" else "woodwork"
