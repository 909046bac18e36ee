"""From key poses to motion. Only the joints are keyed: the hips go where the feet and gravity take them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from cleansheet.app.game.outfield import keys
from cleansheet.app.game.outfield.keys import AIR, Key
from cleansheet.editing.smoothing import smoothed
from cleansheet.football.ball import GRAVITY
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.geometry.curves import Curve
from cleansheet.keeper.cast import Cast
from cleansheet.keeper.replay import FPS
from cleansheet.motion import humanoid as h
from cleansheet.motion.anatomy import rotations_from_angles
from cleansheet.motion.clip import Clip
from cleansheet.motion.contacts import runs

_HEIGHT = 1.8  # m
_SMOOTHING = 1.2  # frames, which rounds the corners where one support takes over from another
_MOMENTUM = 3.0  # frames over which his travel is evened out. Holding the toes still makes up for it.
_INSTEP = (0.02, -0.06, 0.18)  # m from the ankle to the centre of a ball that is being kicked
_FOREHEAD = (0.0, 0.1, 0.21)  # m from the head's joint to the centre of a ball that is being headed


@dataclass(frozen=True, eq=False)
class Move:
    """Frames at `FPS` that face +Z. At time zero the origin is on the ground under the ball, if any."""

    start: float
    hips: Floats
    """(frames, 3)."""
    rotations: Floats
    """(frames, BODY, 4), local."""
    ball_height: float
    """Of the ball's centre, as he meets it."""

    @property
    def end(self) -> float:
        return self.start + (len(self.hips) - 1) / FPS

    def at(self, time: float) -> tuple[Floats, Floats]:
        """The hips and the rotations."""
        frame = min(max((time - self.start) * FPS, 0.0), len(self.hips) - 1.0)
        index = min(int(frame), len(self.hips) - 2)
        (before, after), share = self.hips[index : index + 2], frame - index
        turns = quaternions.slerp(self.rotations[index], self.rotations[index + 1], share)
        return before + share * (after - before), turns


@dataclass(frozen=True)
class Moves:
    stand: Move
    run: Move
    kick: Move
    header: Move
    wall_jump: Move
    run_speed: float
    """In m/s, as it is keyed."""


@cache
def outfield_cast() -> Cast:
    return Cast.of_standard(h.standard_skeleton(_HEIGHT))


@cache
def moves() -> Moves:
    run = _keyed(keys.RUN)
    return Moves(
        stand=_keyed([Key(time, keys.LEFT, keys.STANDING) for time in (0.0, 0.2)]),
        run=run,
        kick=_keyed(keys.KICK, h.FOOT[keys.RIGHT], _INSTEP),
        header=_keyed(keys.HEADER, h.HEAD, _FOREHEAD),
        wall_jump=_keyed(keys.WALL_JUMP),
        run_speed=float(run.at(keys.RUN_CYCLE)[0][2] - run.at(0.0)[0][2]) / keys.RUN_CYCLE,
    )


def _keyed(poses: Sequence[Key], joint: int = h.HIPS, to_ball: Sequence[float] = (0.0, 0.0, 0.0)) -> Move:
    key_times = np.array([key.time for key in poses])
    times = key_times[0] + np.arange(round(np.ptp(key_times) * FPS) + 1) / FPS
    angles = {
        name: Curve.through(key_times, [_angle(key, name) for key in poses])(times)
        for name in {name for key in poses for name in key.degrees}
    }
    rotations = np.array(
        [rotations_from_angles({name: row[at] for name, row in angles.items()}) for at in range(len(times))]
    )
    joints = Clip.from_root(outfield_cast().build.skeleton, np.zeros(3), rotations, fps=FPS).world_positions()
    coming = np.searchsorted(key_times, times - 0.5 / FPS).clip(max=len(poses) - 1)
    hips = _carried(joints, np.array([key.support for key in poses])[coming])
    struck = round(-key_times[0] * FPS)
    x, height, z = hips[struck] + joints[struck, joint] + to_ball
    return Move(float(key_times[0]), hips - (x, 0.0, z), rotations, float(height))


def _angle(key: Key, name: str) -> float:
    return key.degrees.get(name, key.degrees.get(name.removeprefix("left_").removeprefix("right_"), 0.0))


def _carried(joints: Floats, support: Ints) -> Floats:
    """The hips' path (frames, 3) that keeps each supporting toe still, and is a parabola in the air."""
    frames, down = np.arange(len(joints)), np.flatnonzero(support != AIR)
    rest = outfield_cast().build.skeleton.rest_transforms()[0]
    heels, toes = np.array(h.FOOT)[support[down]], np.array(h.TOE)[support[down]]
    height = np.maximum(rest[heels, 1] - joints[down, heels, 1], rest[toes, 1] - joints[down, toes, 1])
    steps = -np.gradient(joints, axis=0)[down, toes]
    x, z = (np.cumsum(np.interp(frames, down, steps[:, axis])) for axis in (0, 2))
    x, z = smoothed(x, _MOMENTUM), smoothed(z, _MOMENTUM)
    y = np.interp(frames, down, height)
    for first, end in runs(support == AIR):
        flying = frames[first:end]
        y[flying] += 0.5 * GRAVITY * (flying - first + 1) * (end - flying) / FPS**2
    return smoothed(np.stack([x, y, z], axis=1), _SMOOTHING)
