"""A figure being played: inputs become servo targets, and nothing else moves it."""

import copy
import math
from collections.abc import Iterator, Sequence

import numpy as np

from cleansheet.control.puppets.figure import SIDES, Figure
from cleansheet.control.puppets.flat_body import FlatBody
from cleansheet.control.puppets.keeper_body import KeeperBody
from cleansheet.control.puppets.limbs import TICK, turns_toward
from cleansheet.control.puppets.reading import LONGEST_LAG
from cleansheet.errors import InputError, require_number
from cleansheet.geometry.arrays import Floats
from cleansheet.motion.clip import Clip, Pose

Inputs = tuple[tuple[float, float], list[str]]
"""The pointer, and the keys pressed, in one tick."""

_GRASPS_WITHIN = 0.15  # m from a bar
_NOTICES_WITHIN = 1.5  # m from the shoulder to a bar
_POINTER_REACH = 0.8  # m from the shoulder, with the pointer at an edge


class Puppet:
    """Call `step` for every `TICK` of simulated time. To keep a checkpoint, keep a `copy`."""

    def __init__(self, figure: Figure) -> None:
        self.figure, self.pose_name = figure, figure.start
        self.side = 0
        """The active side: 0 is left, 1 is right."""
        self.holding: frozenset[int] = frozenset()
        """The arms that hold a bar."""
        self._targets = self._eased_from = figure.poses[figure.start].gains[0, 0]
        self.body = (FlatBody if figure.links else KeeperBody)(figure, self._targets)
        self._frames = [self.body.frame()]
        self._trail = np.zeros((round(LONGEST_LAG / TICK) + 1, 2))
        self._last_centre, self._pose_ticks = self.body.centre, 0
        self._reaching = self._grasping = False

    @property
    def time(self) -> float:
        return (len(self._frames) - 1) * TICK

    @property
    def lean(self) -> float:
        """Degrees from upright of the line from the standing foot to the centre of mass."""
        line = self.body.centre - self.body.foot(1 - self.side)
        return math.degrees(math.atan2(line @ self.body.right, line[1]))

    def step(self, pointer: tuple[float, float] = (0.0, 0.0), keys: Sequence[str] = ()) -> None:
        """`pointer` runs from -1 to 1, rightward and upward. Keys that the figure lacks do nothing."""
        x, y = (min(max(require_number("The pointer", value), -1.0), 1.0) for value in pointer)
        self._trail = np.concatenate([[(x, y)], self._trail[:-1]])
        stance = self.figure.poses[self.pose_name]
        if self._pose_ticks * TICK >= stance.seconds - 1e-9 or self.lean >= stance.lean:
            self._do(stance.then)
        for key in keys:
            self._do(self.figure.keys.get(key, ()))
        self._pose_ticks += 1
        self._targets = self._mapped()
        if self._reaching or self._grasping:
            self._use_hands(x, y)
        self._last_centre = self.body.centre
        self.body.step(self._targets)
        self._frames.append(self.body.frame())

    def inputs(self, demo: str) -> Iterator[Inputs]:
        """Tick by tick, the inputs that the figure's file has recorded under this name."""
        if demo not in self.figure.demos:
            known = ", ".join(self.figure.demos) or "none"
            raise InputError(f"{self.figure.name} has no demo {demo!r}. It has {known}.")
        record = self.figure.demos[demo]
        times = np.arange(round(record.seconds / TICK)) * TICK
        xs, ys = (np.interp(times, record.pointer[:, 0], record.pointer[:, axis]) for axis in (1, 2))
        return (
            (pointer, [key for time, key in record.keys if round(time / TICK) == tick])
            for tick, pointer in enumerate(zip(xs, ys, strict=True))
        )

    def replay(self, demo: str) -> None:
        for pointer, keys in self.inputs(demo):
            self.step(pointer, keys)

    def take(self) -> Clip:
        """Everything that it has done so far."""
        return self.body.clip(np.array(self._frames), self.figure.name)

    def pose(self, share: float = 1.0) -> Pose:
        """How it stood `share` of the way through the last tick."""
        return self.body.clip(np.array(self._frames[-2:])).pose(share * TICK)

    def copy(self) -> "Puppet":
        twin = copy.copy(self)
        twin.body, twin._frames = self.body.copy(), list(self._frames)
        return twin

    def _do(self, deeds: Sequence[str]) -> None:
        for deed in deeds:
            if deed in self.figure.poses:
                self.pose_name, self._pose_ticks, self._eased_from = deed, 0, self._targets
            elif deed == "next":
                self._do(self.figure.poses[self.pose_name].then)
            elif deed == "reach":
                self._reaching = True
            elif deed == "grasp":
                self._grasping = True
            elif deed == "release":
                self._reaching, self._grasping, self.holding = False, False, frozenset()
                if isinstance(self.body, FlatBody):
                    self.body.release()
            else:
                self.side = 1 - self.side if deed == "swap" else SIDES.index(deed)

    def _mapped(self) -> Floats:
        stance, body = self.figure.poses[self.pose_name], self.body
        x, y = self._trail[np.rint(stance.lag[self.side] / TICK).astype(int)].T
        speed = (body.centre - self._last_centre) @ body.right / TICK
        gains = stance.gains[self.side]
        targets = (
            gains[0] + gains[1] * x + gains[2] * y + (math.degrees(body.tilt), self.lean, speed) @ gains[3:]
        )
        targets += body.angles * stance.steady[self.side]
        share = min(self._pose_ticks * TICK / max(stance.ease, TICK), 1.0)
        return np.asarray(
            np.clip(self._eased_from + share * (targets - self._eased_from), body.low, body.high)
        )

    def _use_hands(self, x: float, y: float) -> None:
        """Free hands go for the nearest bar, or with none near follow the pointer."""
        body = self.body
        for number, arm in enumerate(body.arms()):
            if number in self.holding:
                continue
            shoulder = arm.pivots[0]
            bars = [np.array([arm.hand[0], *bar[1:]]) for bar in self.figure.bars]
            bar = min(bars, key=lambda bar: math.dist(bar, shoulder), default=np.full(3, np.inf))
            if self._grasping and isinstance(body, FlatBody) and math.dist(bar, arm.hand) < _GRASPS_WITHIN:
                body.grasp(number, bar)
                self.holding |= {number}
            elif self._reaching:
                pointed = (
                    shoulder
                    + body.ahead
                    + _POINTER_REACH * (np.multiply(x, body.right) + np.array([0, y, 0]))
                )
                target = bar if math.dist(bar, shoulder) < _NOTICES_WITHIN else pointed
                self._targets[arm.hinges] = body.angles[arm.hinges] + turns_toward(arm, target)
