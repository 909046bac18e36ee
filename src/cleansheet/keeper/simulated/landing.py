"""Coming down well. In the air he rehearses his landing, and tries one change to it after another."""

import math

import numpy as np

from cleansheet.control.controller import TICK
from cleansheet.editing.feet import ease
from cleansheet.football.goal import Goal
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake.costs import ground_force
from cleansheet.keeper.posts import frame_overlaps
from cleansheet.keeper.simulated.athlete import Athlete
from cleansheet.keeper.simulated.moves import Move
from cleansheet.motion import humanoid as h
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics import joints
from cleansheet.physics.body import STEP
from cleansheet.physics.simulation import Simulation

# For a dive to his left, in degrees. Most of them part the moments at which hip and shoulder come down.
_CHANGES = np.array(
    [
        joints.angles(change)
        for change in (
            {"spine_lean": 20},
            {"left_hip_abduction": 25, "right_hip_abduction": -18},
            {"spine_flexion": 22, "hip_flexion": 22},
            {"shoulder_flexion": 29},
            {"spine_twist": 25},
            {"knee": 40, "hip_flexion": 18},
            {"left_shoulder_abduction": 25, "right_shoulder_abduction": -18},
        )
    ]
)
_FOOT_CHANGES = np.array(
    [
        joints.angles(change)
        for change in (
            {"left_hip_abduction": 5, "right_hip_abduction": -5},
            {"hip_flexion": 7},
            {"hip_abduction": 5},
            {"ankle_flexion": 8},
            {"knee": 10, "hip_flexion": 5},
            {"ankle_inversion": 10},
        )
    ]
)
"""For a jump, which ends on his feet."""
_PROPS = np.array(
    [
        joints.angles({"hip_flexion": 30, "knee": -20, "right_hip_abduction": -10}),
        joints.angles({"left_hip_flexion": -15, "right_hip_flexion": 25, "right_hip_abduction": -10}),
    ]
)
"""Against rolling onto his back, and onto his front."""
_FORESIGHT, _LEVEL = 0.3, 0.15  # s that he looks ahead, and the roll that he lets be
_PROPPING, _EASING = 3.0, 0.25  # the gain against a roll, and the share of it that comes in each tick
_LYING = 0.2  # m, the height of the centre of mass as he meets the ground
_ON_TOES = 1.05  # m, the same after a jump
_AFTER_IMPACT, _AFTER_JUMP = 0.2, 0.5  # s that are rehearsed
_EFFORT = 300  # steps of rehearsal in two ticks running, which one frame may hold
_ONSET, _HELD, _FADE = 0.06, 0.1, 0.25  # s: a change comes in, stays after the impact, and goes
_MOST_CHANGE = math.radians(41.0)  # of any hinge in all, beyond which it is no longer the same landing
_FRAME = 3  # steps between poses that are judged
# A landing that keeps within these is good enough. Each is a little inside its quality bound.
_MOST_LOAD = 8.6  # body weights
_MOST_JOLT = 0.07  # m, as a second difference between those poses
_LOWEST_JOINT, _LOWEST_HEAD, _POST_GAP = -0.004, 0.1, 0.02  # m
_IN_FRONT = 0.08  # m from the line that he keeps his hands, with the ball in them
_PLANTED, _MOST_SLIP = 0.04, 0.4  # m and m/s: a toe under that height should move no faster than this
_FORESIGHT_UPRIGHT, _OFF_BALANCE = 0.25, 0.08  # s, and m that his weight may by then be off his feet's middle
_MOST_ROLL = 0.45  # the upward part of his chest's facing


class Landing:
    """A search along `_CHANGES` that keeps to any that helps, and stops at a landing that is good enough."""

    def __init__(self, athlete: Athlete, goal: Goal, move: Move, sim: Simulation) -> None:
        self._athlete, self._goal = athlete, goal
        self._down = move.ends_down
        changes, height = (_CHANGES, _LYING) if self._down else (_FOOT_CHANGES, _ON_TOES)
        self._changes = [sign * change for change in move.sided(changes) for sign in (1.0, -1.0)]
        rise, drop = float(sim.velocity[1]), max(sim.centre[1] - height * athlete.body.size, 0.0)
        self._impact = sim.time + (rise + math.sqrt(rise * rise + 2.0 * GRAVITY * drop)) / GRAVITY
        self._props, self._propped, self._roll = move.sided(_PROPS), 0.0, 0.0
        self._made, self._spent = np.zeros(len(joints.NAMES)), 0
        self._fault, self._turn, self._holding = math.inf, 0, sim.holding

    def improve(self, sim: Simulation, targets: Floats) -> None:
        """One tick's search. `targets` are those still to come, and are changed in place."""
        left = self._impact - sim.time
        steps = min(round((left + (_AFTER_IMPACT if self._down else _AFTER_JUMP)) / STEP), len(targets))
        if left < 0.0 or steps < 4 * _FRAME:
            return
        spent, room = 0, _EFFORT - self._spent
        if math.isinf(self._fault) or sim.holding != self._holding:
            self._fault, self._holding, spent = self._rehearse(sim, targets[:steps]), sim.holding, steps
        while self._fault > 0.0 and spent + steps <= min(room, 0.6 * _EFFORT):
            change = self._changes[self._turn % len(self._changes)]
            if np.abs(self._made + change).max() > _MOST_CHANGE:
                self._turn += 1
                continue
            clock = (np.arange(len(targets)) + 1.0) * STEP
            weight = ease(clock / _ONSET) * ease(1.0 - (clock - left - _HELD) / _FADE)
            tried = targets + weight[:, None] * change
            tried = np.clip(tried, np.minimum(joints.LOWER, targets), np.maximum(joints.UPPER, targets))
            fault, spent = self._rehearse(sim, tried[:steps]), spent + steps
            if fault > 0.9 * self._fault:
                self._turn += 1
            if fault < self._fault:
                self._fault, self._made, targets[:] = fault, self._made + change, tried
        self._spent = spent

    def prop(self, sim: Simulation) -> Floats:
        """What to add to the targets to stay on his side once he is down: his legs, as a counterweight."""
        roll = float(sim.reading("chest_forward")[1])
        coming, self._roll = roll + _FORESIGHT * (roll - self._roll) / TICK, roll
        if self._down and sim.time > self._impact + _AFTER_IMPACT:
            wanted = vec.clamp(_PROPPING * (coming - vec.clamp(coming, -_LEVEL, _LEVEL)), -1.0, 1.0)
            self._propped += _EASING * (wanted - self._propped)
        return np.asarray(abs(self._propped) * self._props[int(self._propped < 0.0)])

    def _rehearse(self, sim: Simulation, targets: Floats) -> float:
        """By how much the landing that `targets` give is not good enough."""
        copy, size = sim.rehearsal(), self._athlete.body.size
        centres, bodies = np.empty((len(targets), 3)), []
        for step, row in enumerate(targets):
            copy.step(row)
            centres[step] = copy.centre
            if step % _FRAME == 0:
                bodies.append(self._athlete.pose(copy.qpos))
        poses = np.array(bodies)
        places = poses[..., 4:]
        if not self._down:
            return _stumble(copy, places)
        faults = (
            ground_force(centres, STEP).max() - _MOST_LOAD,
            100.0 * (np.linalg.norm(np.diff(places, 2, axis=0), axis=-1).max() - _MOST_JOLT),
            200.0 * (_LOWEST_JOINT - places[..., 1].min()),
            50.0 * (_LOWEST_HEAD * size - places[:, h.HEAD, 1].min()),
            30.0 * (frame_overlaps(poses, self._athlete.build.shape, self._goal).max() + _POST_GAP),
            20.0 * (_IN_FRONT - places[:, h.HAND, 2].min()) * copy.holding,
            5.0 * (abs(copy.reading("chest_forward")[1]) - _MOST_ROLL),
        )
        return float(np.maximum(faults, 0.0).sum())


def _stumble(sim: Simulation, places: Floats) -> float:
    """How much his toes slip through `places` (poses, joints, 3), and how far off balance he ends."""
    toes, size = places[:, h.TOE], sim.body.size
    speeds = np.linalg.norm(np.diff(toes[..., ::2], axis=0), axis=-1) / (_FRAME * STEP)
    slips = np.clip(speeds - _MOST_SLIP, 0.0, _MOST_SLIP)[toes[1:, :, 1] < _PLANTED * size].sum()
    middle = places[-1, (*h.TOE, *h.FOOT), ::2].mean(axis=0)
    weight = (sim.centre + _FORESIGHT_UPRIGHT * sim.velocity)[::2]
    return float(slips + 10.0 * max(math.dist(weight, middle) - _OFF_BALANCE * size, 0.0))
