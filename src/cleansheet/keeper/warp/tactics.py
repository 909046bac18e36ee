"""What the warp keeper does about the ball: stand, step across, save, block, or go and fetch it."""

import math
import time as clock

import numpy as np

from cleansheet.football.flight import crossing
from cleansheet.football.goal import Goal
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.vec import Vec
from cleansheet.keeper import positioning
from cleansheet.keeper.engine import PATH_STEP, Decision, Reading
from cleansheet.keeper.skill import Skill
from cleansheet.keeper.warp import block, planning, zones
from cleansheet.keeper.warp.block import LegBlock
from cleansheet.keeper.warp.dive import Dive
from cleansheet.keeper.warp.hands import Hands
from cleansheet.keeper.warp.library import Library
from cleansheet.synthesis import facing
from cleansheet.synthesis.footwork import Footwork

_COMMITTED = 0.8  # share of the wind-up after which only the hands can still be redirected
_STILL_SET = 0.6  # The same, before which a standing catch can be given up.
_RESTLESS = 0.12  # m by which his spot must move before he does
_GAP = 0.06  # m by which his hands must fall short to be worth a step
_AWKWARD = (70.0, 15.0)  # The same for the cost of a built-in save, and of one of the user's few.
_RECONSIDER = 0.1  # s between second thoughts while he steps across
_CLOSE_RANGE, _TOO_FAR = 0.42, 0.25  # s and m: with less time, and his hands further off, he uses a leg
_AFTERTHOUGHT = 0.45  # s after the moment of a save within which his hands still go for the ball
_BEYOND_HIM = 0.4  # m
_PICK_UP = 0.5  # m in front of him that a ball is picked up, by the built-in keeper
_SQUEEZE = 0.015  # m by which the hands close on a ball that will not come to them


class Tactics:
    """Turns readings into the `next` motion, a goal for the footwork, and an aim for the hands."""

    def __init__(self, library: Library, skill: Skill, goal: Goal, hands: Hands) -> None:
        self.next: Dive | LegBlock | None = None
        self.start = 0.0
        """When `next` is to begin."""
        self.decision: Decision | None = None
        self.busy = False
        """Whether there is a ball that he is on his way to."""
        self._library, self._skill, self._goal, self._hands = library, skill, goal, hands
        self._reading: Reading | None = None
        self._reconsider = math.inf
        self._passing = True
        """Whether the ball is going nowhere near the goal, so that he only keeps his angle to it."""

    def stand(self, time: float, ball: Vec, reading: Reading | None, footwork: Footwork) -> None:
        """One tick on his feet."""
        if self._hands.holding or reading is None:
            self.next, self._reading, self.busy, self._passing = None, None, False, True
        elif reading is not self._reading or time >= self._reconsider:
            self._reading, self._reconsider, began = reading, math.inf, clock.perf_counter()
            self._passing = (
                not reading.loose and positioning.worth_trying(reading.path, self._goal, certain=True) is None
            )
            if reading.loose:
                self._fetch(time, reading, footwork)
            else:
                self._face(time, reading, footwork, began)
        if self._passing:
            spot = positioning.set_position(ball, self._goal)
            if spot == vec.ZERO or math.dist(spot, footwork.goal) > _RESTLESS:
                footwork.goal = spot

    def go_on(self, time: float, reading: Reading | None, begun: Dive) -> None:
        """One tick of a save that has `begun`."""
        if reading is self._reading or reading is None or reading.loose or self._hands.holding:
            return
        self._reading, began = reading, clock.perf_counter()
        if (path := self._path(reading)) is None:
            return
        dive = self._choose(time, reading, path, begun.place, begun) if begun.progress < _COMMITTED else None
        if dive and begun.move.family[1:] == (False, False) and begun.progress < _STILL_SET:
            # He has hardly moved for a ball that seemed to be coming straight at him, and can start again.
            fresh = self._choose(time, reading, path, begun.place, None)
            if (
                fresh
                and not fresh.fit[zones.WAIT]
                and fresh.fit[zones.COST] < 0.5 * dive.fit[zones.COST] - 10.0
            ):
                dive = fresh
        self._aim(dive or begun, 0.0, time, reading, path)
        if dive:
            self.next, self.start = dive, time
            self._note(dive, began, self.decision.start if self.decision else time)

    def _face(self, time: float, reading: Reading, footwork: Footwork, began: float) -> None:
        path, stepping = self._path(reading), self.busy and self.next is None
        self.next, self.busy, place = None, path is not None, footwork.stopping_place
        if path is None:
            return
        size = self._library.build.size
        spot = positioning.steps_first(path, time - reading.start, place, size=size, stepping=stepping)
        footwork.goal = spot or place
        if spot:
            self._reconsider = time + _RECONSIDER
        elif dive := self._choose(time, reading, path, place, None):
            if not reading.guess and (closer := self._step_closer(dive, path)):
                footwork.goal, self._reconsider = closer, time + 0.5 * _RECONSIDER
                return
            self.start = time + float(dive.fit[zones.WAIT])
            self.next = self._leg_block(dive, path) or dive
            if self.next is dive:
                self._aim(dive, self.start - time, time, reading, path)
            self._note(dive, began, self.start)

    def _fetch(self, time: float, reading: Reading, footwork: Footwork) -> None:
        """Walk up behind a loose ball, and scoop it up."""
        if self.next:
            return
        rest, (x, heading, z) = tuple(reading.path[-1, 0].tolist()), footwork.place
        if math.hypot(rest[0] - x, rest[2] - z) > 2.0 * _PICK_UP:
            heading = math.atan2(rest[0] - x, rest[2] - z)
        depth = _PICK_UP * self._library.build.size
        self.busy, self._reconsider = True, time + _RECONSIDER
        spot = facing.aligning((0.0, 0.0, depth), (rest[0], heading, rest[2]))
        if math.dist(spot, footwork.goal) > 0.5 * _RESTLESS:
            footwork.goal = spot
        elif footwork.settled and math.dist(rest, reading.path[0, 0]) < _SQUEEZE:
            # To the planner it is a ball that rolls to him, and arrives when he has bent down.
            coming = facing.turned((0.0, 0.0, -30.0), heading)
            path = np.array([(vec.step(rest, coming, step * PATH_STEP - 0.8), coming) for step in range(60)])
            self.next = dive = self._choose(
                time, Reading(path, time, np.zeros((2, 3))), path, footwork.place, None
            )
            if dive:
                self.start, wait = time, float(dive.fit[zones.WAIT])
                left = 0.8 - wait
                pose = dive.poses(np.array([left]))[0]
                inward = facing.turned((_SQUEEZE, 0.0, 0.0), heading)
                errors = np.array([vec.scale(inward, -1.0), inward])
                behind = vec.step(vec.unit(coming), vec.Y, 0.3)
                self._hands.aim(pose, rest, behind, left=left, parry=None, errors=errors, spread=1.45)

    def _path(self, reading: Reading) -> Floats | None:
        return positioning.worth_trying(reading.path, self._goal, certain=self._skill.knows_the_shot)

    def _choose(
        self, time: float, reading: Reading, path: Floats, place: facing.Place, begun: Dive | None
    ) -> Dive | None:
        fastest, elapsed = planning.HURRY * self._skill.athleticism, time - reading.start
        dive = planning.choose(self._library, path, elapsed, place, self._goal, fastest=fastest, begun=begun)
        if dive:
            dive.guessed = begun.guessed if begun else reading.guess
        return dive

    def _step_closer(self, dive: Dive, path: Floats) -> facing.Place | None:
        """Where to step to, if no save suits the ball from here and there is time."""
        fit, size = dive.fit, self._library.build.size
        if not self._library.physical or (
            fit[zones.SHORT] < _GAP and fit[zones.COST] < _AWKWARD[dive.move.from_clips]
        ):
            return None
        ball = crossing(planning.seen_from(dive.place, path), PATH_STEP, 0.4)[1]
        spare = max(fit[zones.WAIT], fit[zones.ARRIVAL] - positioning.quickest(ball, size) - _RECONSIDER)
        if spare < _RECONSIDER or abs(ball[0]) < 2.0 * _RESTLESS:
            return None
        x, _, z = facing.to_world(dive.place, (vec.clamp(ball[0], -1.0, 1.0), 0.0, 0.0))
        return x, dive.place[1], z

    def _leg_block(self, dive: Dive, path: Floats) -> LegBlock | None:
        if (
            not self._library.physical
            or dive.fit[zones.ARRIVAL] > _CLOSE_RANGE
            or dive.fit[zones.SHORT] < _TOO_FAR
        ):
            return None
        _, ball, _ = crossing(planning.seen_from(dive.place, path), PATH_STEP, 0.15)
        across, height = (self._library.build.size * reach for reach in block.REACH)
        if abs(ball[0]) > across or ball[1] > height:
            return None
        return LegBlock(self._library, dive.place, ball, quickness=self._skill.athleticism)

    def _aim(self, dive: Dive, wait: float, time: float, reading: Reading, path: Floats) -> None:
        meeting = planning.meet(dive, wait, path, time - reading.start, self._hands)
        if meeting is None or dive.time + meeting.left - wait > dive.contact + _AFTERTHOUGHT:
            return
        if min(meeting.shortfalls) > _BEYOND_HIM:  # The save's own arms are as good an attempt as any.
            self._hands.let_go()
            return
        catching = meeting.two_handed and meeting.speed <= self._skill.handling
        self._hands.aim(
            meeting.pose,
            meeting.centre,
            meeting.incoming,
            left=meeting.left,
            parry=None if catching else meeting.parry(self._goal),
            errors=reading.hand_errors,
        )

    def _note(self, dive: Dive, began: float, start: float) -> None:
        move, blocks = dive.move, isinstance(self.next, LegBlock)
        self.decision = Decision(
            clip="leg_block" if blocks else move.reference.name,
            side=move.direction,
            from_clips=move.from_clips and not blocks,
            plan_ms=1000.0 * (clock.perf_counter() - began),
            start=start,
        )
