"""The warp engine's states: set, save, get up, and back to set."""

import math

import numpy as np

from cleansheet.editing.crowding import Capsules, clear_head, clear_knees, part_legs
from cleansheet.editing.ground import raise_body
from cleansheet.football.goal import Goal
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.keeper import positioning
from cleansheet.keeper.engine import Decision, Reading
from cleansheet.keeper.posts import out_of_posts
from cleansheet.keeper.skill import Skill
from cleansheet.keeper.warp import momentum
from cleansheet.keeper.warp.block import LegBlock
from cleansheet.keeper.warp.dive import Dive
from cleansheet.keeper.warp.gaze import look_at
from cleansheet.keeper.warp.hands import Hands
from cleansheet.keeper.warp.library import Library
from cleansheet.keeper.warp.ranges import limit_back, limit_legs
from cleansheet.keeper.warp.recoil import Recoil
from cleansheet.keeper.warp.room import Room
from cleansheet.keeper.warp.tactics import Tactics
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.synthesis import facing
from cleansheet.synthesis.footwork import Footwork
from cleansheet.synthesis.player import Motion
from cleansheet.synthesis.states import States, Transition

_SHUFFLE = 1.9  # m/s
_SHY = 0.04  # m from a post at which he begins to shrink from it
_SETTLING = 0.92  # share of the body's balancing shift that is left a tick after landing


class WarpEngine:
    """An `Engine`."""

    tick = 1.0 / 60.0

    def __init__(self, library: Library, skill: Skill, goal: Goal, ball: Vec) -> None:
        self._library, self._room = library, (library.build.capsules, library.build.floors, goal.frame)
        self._goal = goal
        self._speed = _SHUFFLE * skill.athleticism * math.sqrt(library.build.size)
        self._footwork = Footwork(
            library.set_position, positioning.set_position(ball, goal), speed=self._speed
        )
        self._hands = Hands(library.build, quickness=skill.athleticism, linear=not library.physical)
        self._tactics = Tactics(library, skill, goal, self._hands)
        self._states = States(
            library.build.skeleton,
            {"set": self._stand, "save": self._go, "block": self._go, "get up": self._get_up},
            [
                Transition("set", "block", when=self._blocks, half_life=0.05),
                Transition("set", "save", when=self._due, half_life=0.07),
                Transition("block", "set", exit_time=1.0, half_life=0.14),
                Transition("save", "save", when=self._due, half_life=0.06),
                Transition("save", "get up", exit_time=1.0, when=self._down, half_life=0.16),
                Transition("save", "set", exit_time=1.0, half_life=0.14),
                Transition("get up", "set", exit_time=1.0, half_life=0.14),
            ],
            start=("set", self._footwork),
            lock_feet=library.physical,
        )
        self.pose = self._states.player.pose
        self._ready, self._trail = self.pose.copy(), momentum.new_trail(self.pose)
        self.dive: Dive | None = None
        """The save that he is making, or made last."""
        self._time, self._recoil = 0.0, Recoil(library.build, self.tick)
        self._gaze, self._balance = np.zeros((2, 3)), np.zeros((2, 3))

    @property
    def decision(self) -> Decision | None:
        return self._tactics.decision

    @decision.setter
    def decision(self, decision: Decision | None) -> None:
        self._tactics.decision = decision

    @property
    def activity(self) -> str:
        return "shuffle" if self._states.state == "set" and not self._footwork.settled else self._states.state

    @property
    def standing(self) -> bool:
        return self._states.state == "set" and self._tactics.next is None and not self._recoil.busy

    @property
    def ready(self) -> bool:
        settled = self._footwork.settled and self._footwork.time > 0.3
        return self.standing and settled and not self._tactics.busy

    @property
    def hand_targets(self) -> Floats | None:
        """(2, 3): the centre of the ball that each hand is reaching for or holding, if any."""
        return self._hands.targets(self.pose)

    def advance(self, time: float, ball: Vec, reading: Reading | None) -> None:
        self._time = time
        momentum.remember(self._trail, self.pose)
        if self._states.state == "set":
            self._tactics.stand(time, ball, reading, self._footwork)
        elif self._states.state == "save" and self.dive:
            self._tactics.go_on(time, reading, self.dive)
        self._states.advance(self.tick)

        build, pose, planted = self._library.build, self.pose, self._states.player.planted
        dive = self.dive if self._states.state == "save" else None
        flying = bool(dive and dive.airborne and self._library.physical)
        self._recoil.bend(pose)
        _settle(pose, self._balance, build.floors, build.capsules, planted, flying)
        look_at(pose, self._gaze, ball, 0.0 if self._hands.holding else 1.0, self.tick)
        if self._library.physical:
            self._hands.open(pose, self._ready, self.tick, gathering=bool(dive and dive.gathering))
        self._hands.move(pose, self._trail, self._states.player.source, self.tick)
        _make_way(
            pose, self._balance, self._room, self._trail, planted, self._hands.holding, self._library.physical
        )
        if dive:
            _balance(pose, self._balance, build.masses, dive.centre, flying)

    def struck(self, part: int, point: Vec, impulse: Vec) -> None:
        if self._library.physical:
            self._recoil.strike(self.pose, part, point, impulse)

    def hold(self, centre: Vec, velocity: Vec) -> bool:
        if not self._hands.hold(self.pose, self._trail, centre, velocity):
            return False
        self._tactics.next = None
        return True

    def let_go(self) -> None:
        self._hands.let_go()

    def _due(self) -> bool:
        return self._tactics.next is not None and self._tactics.start < self._time + self.tick

    def _blocks(self) -> bool:
        return isinstance(self._tactics.next, LegBlock)

    def _down(self) -> bool:
        return self.dive is not None and self.dive.move.ends_down

    def _go(self, _: Floats) -> Motion:
        motion, self._tactics.next = self._tactics.next, None
        assert motion is not None
        if isinstance(motion, Dive):
            self.dive = motion
            motion.time += self._time - self._tactics.start
        return motion

    def _get_up(self, pose: Floats) -> Motion:
        way = self._library.get_up_for(pose, holding=self._hands.holding)
        return way.begin(pose, self._library.build.shape, self._goal)

    def _stand(self, pose: Floats) -> Motion:
        loop = self._library.set_position
        x, _, z = loop.translations[0, h.HIPS].tolist()
        place = facing.aligning((x, 0.0, z), facing.place_of(pose))
        self._footwork = Footwork(loop, place, speed=self._speed, feet=pose)
        return self._footwork


@kernel
def _settle(
    pose: Floats, balance: Floats, floors: Floats, shape: Capsules, planted: Bools, flying: bool
) -> None:
    """Repeat the last shift of `_balance`, so that the hands aim from the right place; clear the turf."""
    if not flying:
        vec.put(balance, 0, vec.scale(vec.at(balance, 0), _SETTLING))
    body.shift(pose, vec.at(balance, 0))
    limit_back(pose)
    raise_body(pose, floors)
    part_legs(pose, shape, planted)
    raise_body(pose, floors)


@kernel
def _make_way(
    pose: Floats, balance: Floats, room: Room, trail: Floats, planted: Bools, holding: bool, physical: bool
) -> None:
    """Head and knees give way to the arms, and all of him to a post. Then the limbs do what they can."""
    shape, floors, frame = room
    clear_head(pose, shape)
    clear_knees(pose, shape)
    _shove(pose, balance, out_of_posts(pose, (shape[0], shape[1], shape[2] + _SHY), frame))
    if physical:
        limit_legs(pose, floors, planted)
        momentum.follow(trail, pose, room, planted, holding)
        # An elbow or a foot that has found no way out of the turf props him up.
        _shove(pose, balance, (0.0, max(-pose[:, 5].min(), 0.0), 0.0))
        for _ in range(2):  # So does a post, for a limb that was too slow to get out of its way.
            _shove(pose, balance, out_of_posts(pose, shape, frame))


@kernel
def _shove(pose: Floats, balance: Floats, push: Vec) -> None:
    """Move all of him in a way that `_balance` does not undo."""
    body.shift(pose, push)
    for row in range(2):
        vec.put(balance, row, vec.add(vec.at(balance, row), push))


@kernel
def _balance(pose: Floats, balance: Floats, masses: Floats, planned: Vec, flying: bool) -> None:
    """In the air, move the body against its limbs so that the centre of mass keeps to its parabola.

    The rows of `balance` are that shift, and how far from the plan the centre was at the take-off.
    """
    stray = vec.sub(body.centre_of_mass(pose, masses), planned)
    if flying:
        back = vec.sub(vec.at(balance, 1), stray)
        body.shift(pose, back)
        vec.put(balance, 0, vec.add(vec.at(balance, 0), back))
    else:
        vec.put(balance, 1, stray)
