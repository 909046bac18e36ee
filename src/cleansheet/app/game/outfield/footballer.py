"""An outfield player who stands, runs, and keeps an appointment with the ball."""

import math
from dataclasses import dataclass

import numpy as np

from cleansheet.app.game.outfield.keys import ENTRY_PHASE, RIGHT, RUN_CYCLE
from cleansheet.app.game.outfield.moves import Move, moves, outfield_cast
from cleansheet.editing import ik
from cleansheet.editing.foot_lock import place_toe
from cleansheet.geometry import quaternions, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import ZERO, Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

TOP_SPEED = 6.5  # m/s
_ACCELERATION = 7.0  # m/s²
_LUNGE = 0.8  # m that he can make up within a kick itself
_ACROSS = 0.7  # rad to either side of his run that he can kick a ball
_TURNING = 7.0  # rad/s
_STILL = 0.3  # m/s under which he turns to what he is watching
_SETTING_OFF = 0.45  # He waits until he needs this share of the run's speed, on average, to be on time.
_CROSSFADE = 0.14  # s between one motion and the next
_FOLLOW_THROUGH = 0.45  # s after a strike from which he can run again
_FORWARD = (0.34, 0.44)  # of the run's cycle, in which his right foot is furthest ahead
_SWING = 0.1  # s either side of a kick for which his boot is drawn to the ball's height
_PLANTED = 0.02  # m above its standing height within which a toe is held still
_DRAGGED = 0.25  # m from its spot beyond which it slides after all
_RELEASE = 0.06  # s: the half-life of a lifted toe's way back to its keyed path
_BREATH = 0.012  # m by which his hips sink as he stands
_BREATHING = 2.6  # rad/s


@dataclass(frozen=True)
class Appointment:
    """At `time`, `move` meets a ball at `point`, with him running along `heading`."""

    move: Move
    time: float
    point: Vec
    heading: float

    @property
    def place(self) -> Place:
        return self.point[0], self.heading, self.point[2]

    def before(self, seconds: float) -> Vec:
        """Where he stands, to get there by `seconds` of steady acceleration."""
        x, _, z = self.move.hips[0].tolist()
        run = 0.5 * moves().run_speed * max(seconds + self.move.start, 0.0)
        return facing.to_world(self.place, (x, 0.0, z - run))


class Footballer:
    """Set `wanted` or `appointment`, and call `step`. Points and velocities are on the ground."""

    def __init__(self, position: Vec, watching: Vec, *, stance: Move | None = None) -> None:
        self.position, self.velocity, self.watching = (position[0], 0.0, position[2]), ZERO, watching
        self.heading, self.phase = bearing(position, watching), 0.0
        """The phase is the share of the run's cycle."""
        self.wanted = ZERO
        """The velocity that he runs at, when he has no appointment."""
        self.appointment: Appointment | None = None
        self._stance = (stance or moves().stand).at(-math.inf)
        self._playing: Appointment | None = None
        self._astray: Place = ZERO  # How far from its path he began the move that he is playing.
        self._began, self._shown = -math.inf, self._stance
        self._faded = self._stance
        self._spots: list[Vec | None] = [None, None]
        self._pulls = [ZERO, ZERO]
        self.body = self._posed(0.0, 0.0)
        """See `motion.body`."""

    @property
    def committed(self) -> bool:
        """Whether he has begun the move of his appointment."""
        return self.appointment is not None and self._playing is self.appointment

    @property
    def right_foot_forward(self) -> bool:
        return _FORWARD[0] < self.phase < _FORWARD[1]

    @property
    def _hurried(self) -> bool:
        return self.wanted != ZERO or (self.appointment is not None and not self.committed)

    def first_kick(self, points: Floats, waits: Floats, now: float) -> Appointment | None:
        """The first of `points` (n, 3), each so many seconds away, that he can get to and shoot."""
        kick, ways = moves().kick, points - self.position
        at_goal = np.arctan2(-points[:, 0], -points[:, 2])
        across = (np.arctan2(ways[:, 0], ways[:, 2]) - at_goal + np.pi) % math.tau - np.pi
        headings = at_goal + across.clip(-_ACROSS, _ACROSS)
        turns, running = quaternions.from_rotvec(np.outer(headings, vec.Y)), waits + kick.start
        # What he needs beyond what he would do anyway: to ease from his own velocity to the kick's.
        entries = ways + quaternions.rotate(turns, kick.hips[0])
        eased = self.velocity + quaternions.rotate(turns, (0.0, 0.0, moves().run_speed))
        extra = np.linalg.norm((entries - 0.5 * running[:, None] * eased)[:, ::2], axis=1)
        most = np.minimum(0.25 * _ACCELERATION * running**2, (TOP_SPEED - moves().run_speed) * running)
        for index in np.flatnonzero((running >= 0.0) & (extra <= most + _LUNGE))[:1]:
            return Appointment(kick, now + float(waits[index]), vec.of(points[index]), float(headings[index]))
        return None

    def step(self, time: float, dt: float) -> None:
        """Move on by `dt` seconds, to `time`."""
        due, playing = self.appointment, self._playing
        if due and due is not playing and time >= due.time + due.move.start:
            self._switch(due, time)
        elif playing and time > playing.time + (_FOLLOW_THROUGH if self._hurried else playing.move.end):
            self._switch(None, time)
        if self._playing:
            hips, rotations = self._play(self._playing, time, dt)
        else:
            self._steer(time, dt)
            hips, rotations = self._stride(time)
        if (share := vec.smoothstep((time - self._began) / _CROSSFADE)) < 1.0:
            hips = self._faded[0] + share * (hips - self._faded[0])
            rotations = quaternions.slerp(self._faded[1], rotations, share)
        self._shown = hips, rotations
        self.body = self._posed(time, dt)

    def _switch(self, due: Appointment | None, time: float) -> None:
        if due:
            x, _, z = facing.to_world(due.place, vec.of(due.move.at(time - due.time)[0]))
            turn = facing.wrapped(self.heading - due.heading)
            self._astray = self.position[0] - x, turn, self.position[2] - z
        else:
            if self.committed:
                self.appointment = None
            # The move's hips may have turned. That becomes his heading, so that he does not turn back.
            self.heading = facing.place_of(self.body)[1]
            self._shown[1][h.HIPS] = self._stance[1][h.HIPS]
        self._playing, self._began, self._faded = due, time, self._shown

    def _play(self, due: Appointment, time: float, dt: float) -> tuple[Floats, Floats]:
        hips, rotations = due.move.at(time - due.time)
        left = vec.clamp((due.time - time) / max(due.time - self._began, 1e-6), 0.0, 1.0)
        x, _, z = vec.step(facing.to_world(due.place, vec.of(hips)), self._astray, left * left)
        if dt and time > self._began:
            self.velocity = vec.scale(vec.sub((x, 0.0, z), self.position), 1.0 / dt)
        self.position, self.heading = (x, 0.0, z), due.heading + left * left * self._astray[1]
        return hips, rotations

    def _steer(self, time: float, dt: float) -> None:
        speed = vec.length(self.velocity)
        cadence = speed / (moves().run_speed * RUN_CYCLE * max(_effort(speed), 1e-6))
        if due := self.appointment:
            # The cubic that brings him to the move's start at its own speed, and on the right foot.
            left = max(due.time + due.move.start - time + dt, 3.0 * dt, 1e-6)
            arrival = facing.turned((0.0, 0.0, moves().run_speed), due.heading)
            mean = vec.scale(vec.sub(due.before(0.0), self.position), 1.0 / left)
            push = vec.scale(vec.step(vec.step(mean, self.velocity, -2 / 3), arrival, -1 / 3), 6.0 / left)
            change = vec.toward(ZERO, vec.scale(push, dt), 2.0 * _ACCELERATION * dt)
            if speed < _STILL:
                self.phase = ENTRY_PHASE - 0.8 * left / RUN_CYCLE
                if vec.length(mean) < _SETTING_OFF * moves().run_speed:
                    change = vec.scale(self.velocity, -1.0)
            behind = facing.wrapped(math.tau * (ENTRY_PHASE - self.phase - left / RUN_CYCLE)) / math.tau
            cadence = vec.clamp(1.0 + behind * RUN_CYCLE / left, 0.6, 1.5) / RUN_CYCLE
        else:
            change = vec.toward(ZERO, vec.sub(self.wanted, self.velocity), _ACCELERATION * dt)
        self.velocity = vec.add(self.velocity, change)
        self.position, self.phase = (
            vec.step(self.position, self.velocity, dt),
            (self.phase + cadence * dt) % 1,
        )
        ahead = bearing(ZERO, self.velocity) if speed > _STILL else bearing(self.position, self.watching)
        most = _TURNING * dt * (1.0 if speed > _STILL else 0.2)
        self.heading += vec.clamp(facing.wrapped(ahead - self.heading), -most, most)

    def _stride(self, time: float) -> tuple[Floats, Floats]:
        hips, rotations = self._stance
        hips = hips - (0.0, _BREATH * (0.5 + 0.5 * math.sin(_BREATHING * time + 3.0 * self.position[0])), 0.0)
        if not (effort := _effort(vec.length(self.velocity))):
            return hips, rotations
        running, turns = moves().run.at(self.phase * RUN_CYCLE)
        return hips + effort * (running - hips), quaternions.slerp(rotations, turns, effort)

    def _posed(self, time: float, dt: float) -> Floats:
        build, (hips, rotations) = outfield_cast().build, self._shown
        offsets, pose = build.skeleton.offsets[None].copy(), np.empty((h.BODY, 7))
        offsets[0, h.HIPS] = 0.0, hips[1], 0.0
        body.sample(pose, offsets, rotations[None], 0.0)
        facing.move(pose, (self.position[0], self.heading, self.position[2]))
        due = self._playing
        swing = 1.0 - abs(time - due.time) / _SWING if due and due.move is moves().kick else 0.0
        for side in range(2):
            if due and side == RIGHT and swing > 0.0:
                rise = vec.smoothstep(swing) * (due.point[1] - due.move.ball_height)
                ik.place(pose, h.THIGH[side], vec.step(body.position(pose, h.FOOT[side]), vec.Y, rise))
                self._spots[side], self._pulls[side] = None, ZERO
            else:
                self._hold_toe(pose, side, float(build.floors[h.TOE[side], 3]), dt)
        return pose

    def _hold_toe(self, pose: Floats, side: int, floor: float, dt: float) -> None:
        x, y, z = body.position(pose, h.TOE[side])
        keyed, pull = (x, 0.0, z), self._pulls[side]
        if y < floor + _PLANTED:
            self._spots[side] = spot = vec.toward(keyed, self._spots[side] or vec.add(keyed, pull), _DRAGGED)
            self._pulls[side] = vec.sub(spot, keyed)
        else:
            self._spots[side], self._pulls[side] = None, vec.scale(pull, 0.5 ** (dt / _RELEASE))
        place_toe(pose, side, vec.add((x, max(y, floor), z), self._pulls[side]))


def bearing(here: Vec, there: Vec) -> float:
    """The heading from one point to another."""
    return math.atan2(there[0] - here[0], there[2] - here[2])


def _effort(speed: float) -> float:
    """How much of the run is mixed with standing. A slower run has both shorter and slower steps."""
    return float(min(speed / moves().run_speed, 1.0) ** 0.6)
