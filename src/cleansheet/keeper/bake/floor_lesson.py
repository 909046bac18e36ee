"""Getting off the ground: from many starts he is to pass through the floor poses, and end poised."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cleansheet.control.controller import STEPS, TICK
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake import blemishes
from cleansheet.keeper.bake.regulator import Lesson, Rollout
from cleansheet.keeper.simulated.feedback import CORRECTED, FRAGMENT
from cleansheet.keeper.simulated.floor_poses import FloorKey, routine_of
from cleansheet.keeper.simulated.trials import lay_down
from cleansheet.physics import joints
from cleansheet.physics.body import MARKERS, READINGS, ROOT, STEP, Body
from cleansheet.physics.simulation import Simulation

_POINTS = len(MARKERS) + 1  # The centre of mass follows the markers, and directions follow it.
_CENTRE, _HEAD, _HIPS_LEFT = (READINGS.index(name) for name in ("centre_of_mass", "head", "hips_left"))
_LEGS = [READINGS.index(f"{side}_{part}") for part in ("knee", "heel", "toe") for side in joints.SIDES]
_LEG_FLOORS = np.repeat([0.065, 0.025, 0.025], 2)  # m, their heights on the ground
_HEIGHT_WEIGHTS = np.array(
    [0.5 if name.endswith("palm") else 2.5 for name in READINGS[:_POINTS]] + [0.8, 0.5, 1.5, 0.8]
)
_TOPPLING = 0.25  # s, the time constant of a squatting body's fall
_SOLE = 0.025  # m, the height of a planted toe or heel
_WIDTH = 0.62  # m between the feet as he rises
_HEAD_CLEARANCE = 0.17  # m, the height of its centre
_MAX_ACCELERATION = 70.0  # m/s² of any marker: he is brisk, and does not thrash


class FloorLesson(Lesson):
    """`starts` are snapshots of a simulation of `body`, lying more on his left side than on his right."""

    effort = 0.25

    def __init__(self, body: Body, keys: Sequence[FloorKey], starts: Sequence[Any]) -> None:
        self._starts, self._routine, self._size = starts, routine_of(keys), body.size
        self.sim, times = Simulation(body, body.model.qpos0), self._routine.times * np.sqrt(body.size)
        ends = (np.arange(round(times[-1] / (FRAGMENT * TICK))) + 1.0) * FRAGMENT * TICK
        self.free = np.ones((len(ends), len(CORRECTED)))

        def along(values: Any) -> Floats:
            rows = np.reshape(values, (len(keys), -1))
            return np.column_stack([np.interp(ends, times, column) for column in rows.T])

        wanted = np.array([_readings(body, key) for key in keys])
        self._heights, self._prints = along(wanted[..., 1]), along(_footprint(wanted))
        self._angles, self._weights = along(self._routine.keys), along([key.weight for key in keys])
        self._rest, self._level = (
            along([key.rest for key in keys]) ** 3,
            along([not key.roll for key in keys]),
        )
        self._poised = along([key.poised for key in keys]) ** 2

    def play(self, rollout: Rollout, rng: np.random.Generator) -> None:
        sim = self.sim
        sim.restore(self._starts[int(rng.integers(len(self._starts)))])
        script = self._routine.targets(sim).take(
            range(len(self.free) * FRAGMENT * STEPS), axis=0, mode="clip"
        )
        rollout.see(sim, None)
        for fragment in range(len(self.free)):
            for rows in rollout.correct(fragment, script).reshape(FRAGMENT, STEPS, -1):
                sim.step(rows)
                rollout.see(sim, None)

    def residuals(self, felt: Floats, readings: Floats, qpos: Floats) -> Floats:
        readings, angles, ends = readings.copy(), qpos[..., ROOT:], slice(FRAGMENT - 1, None, FRAGMENT)
        readings[:, :, :_POINTS] /= self._size
        step = TICK / np.sqrt(self._size)
        speeds = np.diff(readings[:, :, :_POINTS], axis=1) / step
        strain = _strain(readings[:, 1:], speeds, angles[:, 1:], step)
        scuffs = blemishes.scuffs(qpos[..., :3] / self._size, readings, step)
        readings, speeds, angles = readings[:, 1:][:, ends], speeds[:, ends], angles[:, 1:][:, ends]
        prints, velocity = _footprint(readings).reshape(*readings.shape[:2], -1), felt[:, 1:][:, ends, 3:6]
        terms = (
            0.7 * self._weights * (readings[..., 1] - self._heights) * _HEIGHT_WEIGHTS,
            0.25 * (self._weights + 0.3) * (angles - self._angles)[..., CORRECTED],
            0.7 * self._weights * self._level * (prints - self._prints),
            1.5 * self._rest * velocity,
            np.tanh(strain.reshape(len(strain), -1, FRAGMENT, strain.shape[-1]).sum(axis=2)),
            0.4 * scuffs,
            self._poised * _poised(readings, speeds),
        )
        return np.concatenate(terms, axis=-1)


def _readings(body: Body, key: FloorKey) -> Floats:
    """Of a key's pose on the ground, for the standard size. The arms are not counted on to touch it, unless
    he rests on them.
    """
    angles = joints.angles(key.pose)
    sim = Simulation(body, lay_down(body, angles, pitch=key.pitch, roll=key.roll))
    if key.rest:
        sim.step(angles, steps=round(1.0 / STEP))
    readings = sim.readings.copy()
    readings[:_POINTS] /= body.size
    if key.roll < 60.0:
        readings[:_POINTS, 1] -= (readings[_LEGS, 1] - _LEG_FLOORS).min()
    return readings


def _strain(places: Floats, speeds: Floats, angles: Floats, step: float) -> Floats:
    """(rollouts, ticks, 4): jolts, a head on the ground, knees and feet that scrape, and overbent joints."""
    jolts = np.linalg.norm(np.diff(speeds, axis=1, prepend=speeds[:, :1]), axis=-1) / step
    touching = np.clip((0.08 - places[:, :, _LEGS, 1]) / 0.05, 0.0, 1.0)
    scraping = touching * np.square(speeds[:, :, _LEGS, ::2]).sum(axis=-1)
    beyond = np.maximum(angles - joints.UPPER, joints.LOWER - angles)
    return np.stack(
        [
            0.001 * np.maximum(jolts - _MAX_ACCELERATION, 0.0).sum(axis=-1),
            1.0 * np.maximum(_HEAD_CLEARANCE - places[:, :, _HEAD, 1], 0.0),
            0.015 * scraping.sum(axis=-1),
            0.5 * np.maximum(beyond - 0.03, 0.0).sum(axis=-1),
        ],
        axis=-1,
    )


def _poised(readings: Floats, speeds: Floats) -> Floats:
    """Ready to rise: the soles are down, still and apart, and the capture point is in the middle of them."""
    soles = readings[..., _LEGS[2:], :]
    off = readings[..., _CENTRE, :] + _TOPPLING * speeds[..., _CENTRE, :] - soles.mean(axis=-2)
    width = np.linalg.norm(soles[..., ::2, :] - soles[..., 1::2, :], axis=-1)
    slips = _along_hips(readings, speeds[..., _LEGS[4:], :]).reshape(*off.shape[:-1], -1)
    off = _along_hips(readings, off[..., None, :])[..., 0]
    return np.concatenate([8.0 * off, 8.0 * (soles[..., 1] - _SOLE), 3.0 * (width - _WIDTH), 0.5 * slips], -1)


def _footprint(readings: Floats) -> Floats:
    """Where the knees and feet are from his weight."""
    return _along_hips(readings, readings[..., _LEGS, :] - readings[..., _CENTRE, None, :])


def _along_hips(readings: Floats, vectors: Floats) -> Floats:
    """(..., 2, n): the parts of `vectors` (..., n, 3) to the hips' left and front, on the ground."""
    x, z = vectors[..., 0], vectors[..., 2]
    left_x, left_z = readings[..., _HIPS_LEFT, 0, None], readings[..., _HIPS_LEFT, 2, None]
    return np.stack([x * left_x + z * left_z, z * left_x - x * left_z], axis=-2)
