"""The game's modes. Each is a kind of `Play`."""

import contextlib
import math

from cleansheet.app.game.kick import DIPPING, PLACED, Aim, Technique, scattered, sent
from cleansheet.app.game.outfield.footballer import Appointment, Footballer, bearing
from cleansheet.app.game.outfield.moves import moves
from cleansheet.app.game.play import Play
from cleansheet.app.game.wall import Wall
from cleansheet.errors import InputError
from cleansheet.football.ball import GRAVITY, RADIUS, rolling_spin
from cleansheet.football.shot import Shot
from cleansheet.geometry import vec
from cleansheet.geometry.vec import ZERO, Vec, clamp
from cleansheet.keeper.referee import Event
from cleansheet.keeper.replay import FPS
from cleansheet.render.scenery import HALF_PITCH, PENALTY_AREA
from cleansheet.synthesis import facing


class FreeKick(Play):
    """From outside the penalty area. The wall has the near post, and the keeper the rest."""

    title = "Free kick"
    moved = "ball"
    technique = DIPPING

    _FIRST = (-5.0, RADIUS, 20.0)
    _ACROSS = 22.0  # m from the middle
    _FURTHEST = 32.0  # m from the goal line
    _OPEN_SIDE = 0.12  # of the goal's width by which the keeper stands off its middle
    _OFF_HIS_LINE = 0.6  # m

    def spot_near(self, asked: Vec | None) -> Vec:
        x, _, z = asked or self._FIRST
        return clamp(x, -self._ACROSS, self._ACROSS), RADIUS, clamp(z, PENALTY_AREA + 0.5, self._FURTHEST)

    def set_up(self) -> None:
        super().set_up()
        self.wall = Wall(self.spot, self.match.goal)
        across = -self.wall.side * self._OPEN_SIDE * self.match.goal.width
        self.match.order("go", to=(across, 0.0, self._OFF_HIS_LINE))

    def begin(self, aim: Aim) -> None:
        super().begin(aim)
        assert self.wall
        self.wall.jump(self.match.time + self.run_up)

    def act(self) -> None:
        if self.hits and self.hits[0] in self.frame.events:  # From now he may leave his place for the ball.
            self.match.order("play")


class OneOnOne(Play):
    """He dribbles at the keeper with real touches, and shoots when the player says."""

    title = "One on one"
    camera = "Shoulder"
    opening = "start"

    _START = 22.0  # m from the goal line
    _WIDEST = 8.0  # m from the middle that he starts, or can be steered to
    _PACE = 3.8  # m/s
    _PUSH = 0.45  # m/s by which a touch sends the ball faster than he runs
    _AT_HIS_FEET = 0.62  # m from his hips
    _RIGHT_FOOT = 0.16  # m to the right of his line that he keeps the ball
    _TOUCH_GAP = 0.3  # s between touches, at least
    _SIDESTEP = 3.0  # m by which one steer moves the point that he is making for
    _AHEAD = 7.0  # m in front of him that this point is
    _LAST_TOUCH = 3.5  # m from the goal line, after which he lets it run
    _CHIP = 3.4  # m: the top of a chip
    _UNDER_THE_BAR = 0.55  # m below it that a chip drops

    def spot_near(self, asked: Vec | None) -> Vec:
        return self.rng.uniform(-self._WIDEST, self._WIDEST), RADIUS, self._START

    def set_up(self) -> None:
        self.match.place_ball(self.spot)
        line = self.spot[0], bearing(self.spot, ZERO), self.spot[2]
        self.attackers.append(Footballer(facing.to_world(line, (self._RIGHT_FOOT, 0.0, -1.6)), self.spot))
        self._lane: float | None = None
        self._touched = -math.inf

    def begin(self, aim: Aim) -> None:
        """The first click only sets him off."""

    @property
    def carried(self) -> bool:
        return not self.shots and not self.hits and self.result is None and self.spot[2] > self._LAST_TOUCH

    @property
    def control(self) -> str:
        return "dribble" if self.carried else super().control

    def steer(self, side: float) -> None:
        self._lane = clamp(self.spot[0] + side * self._SIDESTEP, -self._WIDEST, self._WIDEST)

    def act(self) -> None:
        runner, ball, now = self.attackers[0], vec.of(self.frame.ball), self.match.time
        if not self.carried:
            runner.wanted = runner.wanted if self.loose else ZERO
            return
        self.spot = ball[0], RADIUS, ball[2]
        line = ball[0], bearing(runner.position, ball), ball[2]
        gap = vec.reject(vec.sub(facing.to_world(line, (self._RIGHT_FOOT, 0.0, 0.0)), runner.position), vec.Y)
        runner.wanted = vec.scale(vec.unit(gap), self._PACE + max(vec.length(gap) - 1.0, 0.0))
        if runner.appointment or now < self._touched + self._TOUCH_GAP:
            return
        if vec.length(gap) < self._AT_HIS_FEET * (1.5 if runner.right_foot_forward else 0.8):
            target = ZERO if self._lane is None else (self._lane, 0.0, ball[2] - self._AHEAD)
            speed = self._PACE + self._PUSH + self._AT_HIS_FEET - vec.length(gap)
            velocity = facing.turned((0.0, 0.0, speed), bearing(ball, target))
            self.touch("dribble", velocity, rolling_spin(velocity))
            self._touched = now

    def strike(self, ball: Vec, aim: Aim, technique: Technique) -> Shot:
        """An aim above the bar is a chip."""
        if aim.y < self.match.goal.height:
            return super().strike(ball, aim, technique)
        aim = scattered(ball, Aim(aim.x, self.match.goal.height - self._UNDER_THE_BAR), technique, self.rng)
        apex = max(self._CHIP, aim.y)
        time = sum(math.sqrt(2.0 * (apex - end) / GRAVITY) for end in (ball[1], aim.y))
        return sent(ball, (aim.x, aim.y, 0.0), time, ZERO)


class Corner(Play):
    """An inswinger to the `spot`, where it is headed at the player's aim unless the keeper gets there."""

    title = "Corner"
    moved = "cross"

    _FLAG = (0.4 - HALF_PITCH, RADIUS, 0.4)
    _FIRST = (0.0, RADIUS, 9.0)
    _ACROSS = 7.0  # m from the middle that a cross can be met
    _DEPTHS = (3.0, 13.0)  # m from the goal line
    _PACE = 20.0  # m/s over the whole cross
    _INSWING = (0.0, 30.0, 0.0)  # rad/s
    _ACROSS_HIM = 0.45  # rad by which the header's run is turned toward the cross
    _ARRIVING = 1.4  # s before the header that he begins his run
    _CUT = 0.35  # s after the corner at which the camera leaves the flag

    def spot_near(self, asked: Vec | None) -> Vec:
        x, _, z = asked or self._FIRST
        return clamp(x, -self._ACROSS, self._ACROSS), RADIUS, clamp(z, *self._DEPTHS)

    def set_up(self) -> None:
        self.match.place_ball(self._FLAG)
        self._flight = round(FPS * vec.distance(self._FLAG, self.spot) / self._PACE) / FPS
        start = self._header(0.0).before(self._ARRIVING)
        self.mark = self.spot
        self.attackers += [Footballer(start, self.spot), self.behind(self._FLAG, self.spot)]

    def begin(self, aim: Aim) -> None:
        header = self._header(self.match.time + self.run_up + self._flight)
        self.run_up_to(
            self.attackers[1], sent(self._FLAG, header.point, self._flight, self._INSWING), self.spot
        )
        self.aim, self.camera, self.mark = aim, "Flag", None
        self.meet(header)

    def act(self) -> None:
        if self.match.time > self.began + self.run_up + self._CUT:
            self.camera = "Kicker"

    def is_shot(self, event: Event) -> bool:
        return super().is_shot(event) and math.dist(event.position, self._FLAG) > RADIUS

    def _header(self, time: float) -> Appointment:
        point = self.spot[0], moves().header.ball_height, self.spot[2]
        return Appointment(moves().header, time, point, bearing(point, ZERO) + self._ACROSS_HIM)


class InGoal(Play):
    """The game takes the penalties, and the keeper dives only when the player says."""

    title = "Be the keeper"
    camera = "Goal"
    opening = "start"
    run_up = 1.8  # s
    technique = PLACED
    rebounds = False

    _TELL = 0.55  # s before the kick from which the player is shown where it is going
    _REACH = (0.41, 0.82)  # of the goal's width from its middle, and of its height, that a shot can be
    _LEAVING = 0.3  # s after the order by which he is no longer standing

    def set_up(self) -> None:
        super().set_up()
        self._dived = -math.inf

    def begin(self, aim: Aim) -> None:
        goal, (across, up, power) = self.match.goal, self.rng.uniform((-1.0, 0.0, 0.0), 1.0).tolist()
        x = math.copysign(math.sqrt(abs(across)), across) * self._REACH[0] * goal.width
        self._target = x, RADIUS + up * (self._REACH[1] * goal.height - RADIUS)
        super().begin(Aim(*self._target, power))
        self.match.order("go", to=ZERO)  # So that he makes no guess of his own, and no step.

    def act(self) -> None:
        if self.match.time > self.began + self.run_up - self._TELL:
            self.mark = (*self._target, 0.0)

    @property
    def carried(self) -> bool:
        """He makes no save from a ball that a player has, so it is the taker's except during a dive."""
        diving = self.match.time < self._dived + self._LEAVING or not self.match.engine.standing
        kicked = self.match.time > self.began + self.run_up - 1.0 / FPS
        return kicked and not diving and not self.hits and self.result is None

    @property
    def control(self) -> str:
        return "dive"

    def dive(self, x: float, y: float) -> None:
        with contextlib.suppress(InputError):  # He has already gone.
            self.match.order("dive", to=(x, y, 0.0))
            self._dived = self.match.time


MODES: dict[str, type[Play]] = {
    "shoot-out": Play,
    "free-kick": FreeKick,
    "one-on-one": OneOnOne,
    "corner": Corner,
    "keeper": InGoal,
}
