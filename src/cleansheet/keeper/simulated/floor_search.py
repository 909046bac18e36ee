"""Find the servo targets that take him through the floor poses, from several starts at once."""

from collections.abc import Sequence
from functools import partial

import mujoco
import numpy as np

from cleansheet.control.routine import Routine, mirrored
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.keeper.bake import costs
from cleansheet.keeper.simulated.floor_poses import FloorKey
from cleansheet.physics import joints
from cleansheet.physics.body import MARKERS, READINGS, ROOT, STEP, Body
from cleansheet.physics.optimiser import Search, minimise
from cleansheet.physics.simulation import Simulation

_STRIDE = 6  # steps between samples
_PRIOR = 0.5  # the cost of leaving the key poses, which give most of the look
_OVERDRIVE = 0.12  # rad that a target may pass its joint's range
_FIXED = (
    "neck_flexion",
    "neck_lean",
    "neck_twist",
    "shrug",
    "pronation",
    "wrist_extension",
    "ankle_inversion",
)
_FREE = ~joints.select(_FIXED)
_ONE_SIDED = np.array([name.startswith("right") or name.endswith(("lean", "twist")) for name in joints.NAMES])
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
_TOPPLED = 8.0  # the cost beyond which one start's counts for less, so that it cannot drown the others'
_SLOPPINESS = 0.025  # rad
_FACING = 0.75  # the cosine of the angle that he would like to have left to turn
_HEAD_CLEARANCE = 0.17  # m, the height of its centre
_MAX_ACCELERATION = 45.0  # m/s² of any marker: he is brisk, and does not thrash


def lay_down(body: Body, angles: Floats, *, pitch: float, roll: float, heading: float = 0.0) -> Floats:
    """The `qpos` of a pose tipped and rolled by some degrees, that just touches the ground."""
    model, data = body.model, mujoco.MjData(body.model)
    data.qpos[ROOT:] = angles
    mujoco.mju_euler2Quat(data.qpos[3:ROOT], [heading, *np.radians([pitch, -roll])], "yxy")
    mujoco.mj_kinematics(model, data)
    reach = np.abs(data.geom_xmat[:, 5]) * model.geom_size[:, 1] + model.geom_size[:, 0]
    data.qpos[1] -= (data.geom_xpos[:, 1] - reach)[model.geom_contype > 0].min()
    return np.array(data.qpos)


class FloorSearch:
    """The unknowns are changes (keys, hinges) to the key poses' angles."""

    def __init__(self, body: Body, keys: Sequence[FloorKey]) -> None:
        self.keys, self.times = keys, np.array([key.time for key in keys])
        self.angles = np.array([joints.angles(key.pose) for key in keys])
        self._copied = np.outer([key.even for key in keys], _ONE_SIDED)
        self._wanted = [_readings(body, key) for key in keys]
        self._samples = np.round(self.times * np.sqrt(body.size) / (_STRIDE * STEP)).astype(int)

    def routine(self, changes: Floats) -> Routine:
        changes = np.where(self._copied, mirrored(changes), changes)
        keys = np.clip(self.angles + changes, joints.LOWER - _OVERDRIVE, joints.UPPER + _OVERDRIVE)
        return Routine(self.times, keys)

    def changes_to(self, routine: Routine) -> Floats:
        return np.asarray((routine.keys - self.angles) * _FREE)

    def improve(
        self,
        changes: Floats,
        starts: Sequence[Simulation],
        span: tuple[int, int],
        search: Search,
        rng: np.random.Generator,
    ) -> Floats:
        """`changes`, with the keys of `span` (first and last) made better for all the `starts`."""
        free, found = np.zeros(changes.shape, dtype=np.bool_), changes.copy()
        free[span[0] : span[1] + 1] = _FREE
        free[[key.rest for key in self.keys]] = False
        free[self._copied] = False
        # Each start but the first plays the keys a little wrong, so that what is found has a margin.
        errors = rng.normal(0.0, _SLOPPINESS, (len(starts), *changes.shape)) * free
        errors[0] = 0.0
        residuals = partial(self._residuals, list(zip(starts, errors, strict=True)), changes, free, span[1])
        found[free] = minimise(residuals, changes[free], prior=_PRIOR, search=search, rng=rng)
        return found

    def terms(self, start: Simulation, changes: Floats, last: int) -> dict[str, Floats]:
        """Residuals (tries, n) by name, for `changes` (tries, keys, hinges) played up to the key `last`."""
        targets = np.array([self.routine(change).targets(start) for change in changes])
        readings, angles = _play(start, targets[:, : self._samples[last] * _STRIDE])
        places = readings[:, :, :_POINTS]
        speeds = np.diff(places, axis=1) / (_STRIDE * STEP)
        terms = {}
        for index, key in enumerate(self.keys[: last + 1]):
            sample, wanted = self._samples[index], self._wanted[index]
            phase = slice(self._samples[index - 1] if index else 0, sample)
            heights = (readings[:, sample, :, costs.Y] - wanted[:, costs.Y]) * _HEIGHT_WEIGHTS
            terms[f"{index}.heights"] = key.weight * heights
            terms[f"{index}.pose"] = 0.25 * key.weight * (angles[:, sample] - self.angles[index])
            terms[f"{index}.strain"] = _strain(places[:, 1:], speeds, angles[:, 1:])[:, phase].sum(axis=1)
            if key.rest:
                terms[f"{index}.still"] = 2.0 * speeds[:, sample - 1, _CENTRE]
            if key.roll == 0.0 and (key.rest or key is self.keys[-1]):
                prints = _footprint(readings[:, sample]) - _footprint(wanted[None])
                terms[f"{index}.footprint"] = 2.0 * prints
                terms[f"{index}.facing"] = readings[:, sample, _HIPS_LEFT, costs.X] - _FACING
        if last == len(self.keys) - 1 and not self.keys[last].rest:
            terms["poised"] = _poised(places[:, -1], speeds[:, -1])
            terms["feet still"] = 0.5 * speeds[:, -1, _LEGS[2:]]
        return {name: values.reshape(len(changes), -1) for name, values in terms.items()}

    def _residuals(
        self,
        starts: Sequence[tuple[Simulation, Floats]],
        base: Floats,
        free: Bools,
        last: int,
        points: Floats,
    ) -> Floats:
        changes = np.repeat(base[None], len(points), axis=0)
        changes[:, free] = points
        parts = []
        for start, error in starts:
            part = np.hstack(list(self.terms(start, changes + error, last).values()))
            parts.append(part / (1.0 + np.square(part).sum(axis=1, keepdims=True) / _TOPPLED) ** 0.25)
        return np.asarray(np.hstack(parts) / np.sqrt(len(starts)))


def _readings(body: Body, key: FloorKey) -> Floats:
    """Of a key's pose on the ground. The arms are not counted on to touch it, unless he rests on them."""
    angles = joints.angles(key.pose)
    sim = Simulation(body, lay_down(body, angles, pitch=key.pitch, roll=key.roll))
    if key.rest:
        sim.step(angles, steps=round(1.0 / STEP))
    readings = sim.readings.copy()
    if key.roll < 60.0:
        readings[:_POINTS, costs.Y] -= (readings[_LEGS, costs.Y] - _LEG_FLOORS).min()
    return readings


def _play(start: Simulation, targets: Floats) -> tuple[Floats, Floats]:
    """Readings and angles (tries, samples, ...). The steps that all tries share are simulated once."""
    strides = targets.reshape(len(targets), -1, _STRIDE, targets.shape[-1])
    shared = int(np.argmax((strides != strides[0]).any(axis=(0, 2, 3))))
    readings = np.empty((len(strides), strides.shape[1] + 1, *start.readings.shape))
    angles = np.empty((*readings.shape[:2], len(start.angles)))
    trunk = start.rehearsal()
    for sample in range(shared + 1):
        readings[:, sample], angles[:, sample] = trunk.readings, trunk.angles
        if sample < shared:
            trunk.step(strides[0, sample])
    for number, rest in enumerate(strides[:, shared:]):
        sim = trunk.rehearsal()
        for sample, rows in enumerate(rest, shared + 1):
            sim.step(rows)
            readings[number, sample], angles[number, sample] = sim.readings, sim.angles
    return readings, angles


def _strain(places: Floats, speeds: Floats, angles: Floats) -> Floats:
    """(tries, samples, 4): jolts, a head on the ground, knees and feet that scrape, and overbent joints."""
    jolts = np.linalg.norm(np.diff(speeds, axis=1, prepend=speeds[:, :1]), axis=-1) / (_STRIDE * STEP)
    touching = np.clip((0.08 - places[:, :, _LEGS, costs.Y]) / 0.05, 0.0, 1.0)
    scraping = touching * np.square(speeds[:, :, _LEGS, ::2]).sum(axis=-1)
    return np.stack(
        [
            0.002 * np.maximum(jolts - _MAX_ACCELERATION, 0.0).sum(axis=-1),
            1.0 * np.maximum(_HEAD_CLEARANCE - places[:, :, _HEAD, costs.Y], 0.0),
            0.04 * scraping.sum(axis=-1),
            0.5
            * np.maximum(np.maximum(angles - joints.UPPER, joints.LOWER - angles) - 0.03, 0.0).sum(axis=-1),
        ],
        axis=-1,
    )


def _poised(places: Floats, speeds: Floats) -> Floats:
    """Ready to rise: the soles are down and apart, and the capture point is in the middle of them."""
    soles = places[:, _LEGS[2:]]
    off = places[:, _CENTRE] + _TOPPLING * speeds[:, _CENTRE] - soles.mean(axis=1)
    width = np.linalg.norm(soles[:, ::2] - soles[:, 1::2], axis=-1)
    lifts = np.maximum(soles[..., costs.Y] - _SOLE, 0.0)
    return np.hstack([12.0 * off[:, ::2], 12.0 * lifts, 4.0 * (width - _WIDTH)])


def _footprint(readings: Floats) -> Floats:
    """(tries, 2, markers): where the knees and feet are from his weight, to the hips' left and front."""
    x, z = np.moveaxis((readings[:, _LEGS] - readings[:, _CENTRE, None])[..., ::2], -1, 0)
    left_x, left_z = readings[:, _HIPS_LEFT, ::2].T[..., None]
    return np.stack([x * left_x + z * left_z, z * left_x - x * left_z], axis=1)
