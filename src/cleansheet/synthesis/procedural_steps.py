"""Steps in any direction from a standing loop.

Nearby he shuffles, and turns on the spot. Further off he strides, in one of the `gaits`: his hips turn the
way that he goes, which across his front is a cross-step, or he back-pedals.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from cleansheet.editing import ik
from cleansheet.geometry import quat, springs, trig, vec
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Flags
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.synthesis import facing, gait_cycles, gaits
from cleansheet.synthesis.facing import Place
from cleansheet.synthesis.gait_cycles import Cycle
from cleansheet.synthesis.gaits import Gait
from cleansheet.synthesis.step_feet import free_to_turn, move_feet, place_foot
from cleansheet.synthesis.step_path import choose_gait, gait_now, travel
from cleansheet.synthesis.steps import Steps, keep_feet, start

_SWING_LAG = 0.025  # s, and of the arms' swing
_TORN = 0.012  # m by which a leg falls short of a foot that no longer stands
_ON_TIPTOE = 1.0  # m from hip to toe that a standing leg can span
_MOST_SINK = 0.14  # m
_SINKING = 1.2  # m/s
_STRIDE_LEAN = 1.6  # times the lean of his back that all of him leans
_BEAT_LAG = 0.04  # s, the half-life with which a cycle follows the steps
_NO_CYCLES: Any = np.zeros(gait_cycles.COUNT, Cycle.dtype)


class Footwork:
    """A `Motion` that plays the standing `loop` and steps toward `goal` at up to `speed`."""

    duration = math.inf

    def __init__(
        self, loop: Clip, place: Place, *, speed: float, haste: float = 0.0, feet: Floats | None = None
    ) -> None:
        """`feet` is a body whose toes say where the feet are now. `haste` is as `Steps.haste`."""
        self.loop, self.goal, self.time, self.settled = loop, place, 0.0, feet is None
        self._steps = Steps.new()
        start(self._steps, place, speed)
        self._steps.haste = haste
        if feet is not None:
            rest = np.empty_like(feet)
            body.sample(rest, loop.translations, loop.rotations, 0.0)
            keep_feet(self._steps, rest, feet)

    @property
    def place(self) -> Place:
        x, heading, z = self._steps.place.tolist()
        return x, heading, z

    def advance(self, dt: float, pose: Floats, planted: Bools) -> None:
        self.time += dt
        loop, self._steps.goal[:] = self.loop, self.goal
        body.sample(pose, loop.translations, loop.rotations, self.time % loop.duration * loop.fps)
        self.settled = step(pose, planted.view(np.uint8), self._steps, _NO_CYCLES, dt)


@kernel
def step(pose: Floats, planted: Flags, steps: Steps, cycles: Sequence[Cycle], dt: float) -> bool:
    """Carry the loop's `pose` to where he is `dt` seconds on, and step under it. Returns `settled`.

    `cycles` are his own, in place of the built-in `gaits`.
    """
    goal = steps.goal[0], steps.place[1] + facing.wrapped(steps.goal[1] - steps.place[1]), steps.goal[2]
    size = ik.limb_length(pose, h.THIGH[0]) / gaits.LEG
    toes = body.position(pose, h.TOE[0]), body.position(pose, h.TOE[1])
    choose_gait(steps, goal, size, free_to_turn(steps, toes, size), dt)
    travel(steps, goal, dt)
    place, weight = vec.of(steps.place), vec.smoothstep(steps.shares[0])
    feet = body.rotation(pose, h.FOOT[0]), body.rotation(pose, h.FOOT[1])
    gait = gait_now(steps, size, weight)
    bob, still = move_feet(steps, pose, toes, goal, gait, weight, size, dt)
    if weight > 0.0 or steps.carriage[0, 0, 0] != 0.0:
        _stride(pose, steps, gait, weight, dt)
    if gait_cycles.any_given(cycles):
        _in_his_own_way(pose, steps, cycles, gait, weight, size, dt)
    facing.move(pose, place)
    body.shift(pose, (0.0, bob * (1.0 - weight), 0.0))
    lean = vec.cross(vec.Y, vec.of(steps.lean))
    body.turn(pose, h.SPINE, quat.from_rotvec(lean))
    if weight > 0.0:
        _sink(pose, steps, toes, size, dt)
        body.shift(pose, (0.0, -weight * steps.sunk, 0.0))
        body.turn(pose, h.HIPS, quat.from_rotvec(vec.scale(lean, weight * _STRIDE_LEAN)))
    for side in range(2):
        short = place_foot(pose, steps, side, toes[side], feet[side], gait, weight)
        planted[side] = steps.progress[side] >= 1.0 and not (weight > 0.0 and short > _TORN)
    steps.settled = still and weight == 0.0 and vec.distance(goal, place) < 0.01
    return steps.settled


@kernel
def _stride(pose: Floats, steps: Steps, gait: Gait, weight: float, dt: float) -> None:
    """Carry the body over the feet. The arms and the bob keep time with the foot that lifted last."""
    phase = min(steps.progress[steps.side] * gait.swing / gait.step, 1.0) + 1.2 * _SWING_LAG / gait.step
    wanted = -h.OUTWARD[steps.side] * math.cos(math.pi * phase), math.cos(math.tau * (phase - gait.top)), 0.0
    swing, bob, _ = springs.follow(steps.carriage[1], wanted, _SWING_LAG, dt)
    height, arms = gait.hips + gait.bob * bob, vec.smoothstep(steps.free_arms)
    gaits.carry(pose, gait, steps.carriage[0, 0, 0], swing, height, weight, arms)


@kernel
def _in_his_own_way(
    pose: Floats, steps: Steps, cycles: Sequence[Cycle], gait: Gait, weight: float, size: float, dt: float
) -> None:
    since = min(steps.progress[steps.side] * gait.swing / gait.step, 1.0) + 1.2 * _BEAT_LAG / gait.step
    phase, velocity = (
        math.pi * (since + 1 - steps.side),
        vec.scale(vec.of(steps.velocity), 1.0 / math.sqrt(size)),
    )
    wanted = math.cos(phase), math.sin(phase), facing.turned(velocity, -steps.place[1])[0]
    beat, mix = springs.follow(steps.beat, wanted, _BEAT_LAG, dt), (weight, steps.shares[1], steps.shares[2])
    speed, arms = trig.hypot(velocity[0], velocity[2]), vec.smoothstep(steps.free_arms)
    gait_cycles.lay_over(pose, cycles, beat, mix, speed, steps.carriage[0, 0, 0], arms)


@kernel
def _sink(pose: Floats, steps: Steps, toes: tuple[Vec, Vec], size: float, dt: float) -> None:
    needed = 0.0
    for side in range(2):
        if steps.progress[side] >= 1.0:
            toe = facing.to_world(vec.at(steps.feet, side), toes[side])
            x, y, z = vec.sub(body.position(pose, h.THIGH[side]), toe)
            needed = max(needed, y - math.sqrt(max((_ON_TIPTOE * size) ** 2 - x * x - z * z, 0.0)))
    change = vec.clamp(min(needed, _MOST_SINK * size) - steps.sunk, -0.5 * _SINKING * dt, _SINKING * dt)
    steps.sunk += change
