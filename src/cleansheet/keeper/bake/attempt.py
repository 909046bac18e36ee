"""One save as a least-squares problem: from changes to its keys, through the simulation, to residuals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.keeper.bake import costs, poses
from cleansheet.keeper.bake.script import ANKLE_LINE, HALF_STANCE, Degrees, Footing, Key, Target
from cleansheet.keeper.repertoire import Reference
from cleansheet.physics import joints, posing
from cleansheet.physics.body import READINGS, ROOT, STEP, Body, to_clip
from cleansheet.physics.rollouts import Rollouts, servo_targets, simulate

FPS = 100.0

_SAMPLES = 4  # per phase
_BALANCE = 0.065  # m that the weight is ahead of the ankles
_RETIMING = 0.5  # the logarithm of a phase's stretch, per unit of its unknown
_STILL = 0.12  # m/s, under which the end of a clip is dead time
_TRACKS = (*READINGS, "hips")
_LENGTHS = np.array([[not name.endswith(("_left", "_forward"))] for name in _TRACKS])
# A leg's target may pass the joint's range, so that a push keeps its full torque to the end.
_OVERDRIVE = np.where(joints.select(poses.LEGS), 0.4, 0.05)  # rad
_RADIANS_PER_UNIT = np.where(
    joints.select([*poses.SPINE, "ankle_inversion"]),
    0.5,
    np.where(joints.select(["hip_abduction", "hip_rotation", "shoulder_abduction"]), 0.7, 1.0),
)


@dataclass(frozen=True, eq=False)
class SetPosition:
    """The pose that every save starts from, at rest, and the servo targets that hold it."""

    qpos: Floats
    targets: Floats


def set_position(body: Body) -> SetPosition:
    qpos, targets = _stand(body, poses.SET, poses.SET_FOOTING)
    return SetPosition(posing.settle(body, qpos, targets), targets)


class Attempt:
    """A target and its keys, for one body.

    The unknowns are an array (keys, hinges + 1): the change to each key's servo targets, and then to the
    length of the phase that leads to it. The time of contact is fixed, and so is every time after it.
    """

    def __init__(self, body: Body, start: SetPosition, target: Target, keys: Sequence[Key]) -> None:
        self.body, self.start, self.target, self.keys = body, start, target, keys
        self.contact = [key.name for key in keys].index("contact")
        self._pace = float(np.sqrt(body.size))  # A larger body falls further, and takes longer over it.
        self._times = np.round(np.array([0.0, *(key.time for key in keys)]) * self._pace * FPS) / FPS
        self._poses, self._targets, self._places = zip(*map(self._prepare, keys), strict=True)

    def unchanged(self) -> Floats:
        """The unknowns that play the keys as they were written."""
        return np.zeros((len(self.keys), len(joints.NAMES) + 1))

    def free(self, first: int, last: int) -> Bools:
        """Which unknowns belong to the keys from `first` to `last`. A central save has only left ones."""
        free = self.unchanged().astype(np.bool_)
        for index in range(first, last + 1):
            free[index] = *joints.select(self.keys[index].free), index <= self.contact
        if self._central:
            free[:, :-1] &= [
                not name.startswith("right") and not name.endswith(("lean", "twist")) for name in joints.NAMES
            ]
        return free

    def residuals(
        self, unknowns: Floats, last: int, *, care: float = 1.0, jobs: int = 1
    ) -> dict[str, Floats]:
        """Weighted residuals (tries, n) by key and term, for tries that stop at the key `last`.

        `care` multiplies those that stand for the quality bounds.
        """
        times, _, rollouts = self._play(unknowns, last, jobs)
        tracks, angles = self._tracks(rollouts.qpos, rollouts.readings), rollouts.qpos[..., ROOT:]
        step = STEP / self._pace
        strain = np.cumsum(costs.strain(tracks[:, :, -1], tracks[:, :, :-1], angles, step), axis=1) * step
        result = {}
        for index, key in enumerate(self.keys[: last + 1]):
            steps = np.linspace(times[:, index], times[:, index + 1], _SAMPLES + 1, axis=1) / STEP
            phase = costs.Phase(
                tracks=dict(zip(_TRACKS, np.moveaxis(_sample(tracks, steps), 2, 0), strict=True)),
                angles=_sample(angles, steps),
                interval=(steps[:, 1] - steps[:, 0])[:, None, None] * step,
                ball=self.target.ball,
                pose=self._poses[index],
                place=self._places[index],
            )
            for name, weight in key.wants.items():
                result[f"{key.name}.{name}"] = weight * costs.TERMS[name](phase)
            result[f"{key.name}.strain"] = care * np.diff(_sample(strain, steps[:, ::_SAMPLES]), axis=1)
        return {name: values.reshape(len(unknowns), -1) for name, values in result.items()}

    def reference(self, unknowns: Floats) -> Reference:
        """The save that `unknowns` make."""
        times, keys, rollouts = self._play(unknowns[None], len(self.keys) - 1, 1)
        stride = round(1.0 / (FPS * STEP))
        readings, contact_time = rollouts.readings[0, ::stride], float(self._times[self.contact + 1])
        contact = round(contact_time * FPS)
        palms = readings[contact, [READINGS.index(f"{side}_palm") for side in joints.SIDES]]
        x, y, z = palms.mean(axis=0).tolist()
        speeds = np.linalg.norm(np.diff(readings, axis=0), axis=-1).max(axis=1) * FPS
        frames = int(np.flatnonzero(speeds > _STILL).max(initial=contact)) + 2
        return Reference(
            name=self.target.name,
            kind=self.target.kind,
            clip=to_clip(self.body, rollouts.qpos[0, ::stride][:frames], fps=FPS, name=self.target.name),
            contact_time=contact_time,
            ball=(x, y, z + costs.PALM_DEPTH * self.body.size),
            controls={"start": self.start.qpos, "times": times[0], "targets": keys[0]},
        )

    @property
    def ends_standing(self) -> bool:
        return self.keys[-1].footing is not None

    @property
    def _central(self) -> bool:
        return self.target.ball[0] == 0.0 and self.target.kind != "jump"  # A jump raises one knee.

    def _prepare(self, key: Key) -> tuple[Floats, Floats, dict[str, Floats]]:
        """A key's angles, its servo targets, and where it stands."""
        if key.footing is None:
            angles = joints.angles(key.pose)
            return angles, angles, {}
        qpos, targets = _stand(self.body, key.pose, key.footing)
        still = simulate(self.body, qpos, targets[None, None])
        place = self._tracks(still.qpos, still.readings)[0, 0]
        return qpos[ROOT:], targets, dict(zip(_TRACKS, place, strict=True))

    def _tracks(self, qpos: Floats, readings: Floats) -> Floats:
        tracks = np.concatenate([readings, qpos[:, :, None, :3]], axis=2)
        return np.asarray(tracks / np.where(_LENGTHS, self.body.size, 1.0))

    def _play(self, unknowns: Floats, last: int, jobs: int) -> tuple[Floats, Floats, Rollouts]:
        """Each try's key times and servo targets, the set position first, and what they do."""
        changes = unknowns[..., :-1] * _RADIANS_PER_UNIT
        if self._central:
            changes = changes[
                ..., [joints.NAMES.index(name.replace("right", "left")) for name in joints.NAMES]
            ]
        # A key with nothing free keeps the changes of the one before, and so holds its pose.
        for index, key in enumerate(self.keys):
            if not key.free:
                changes[:, index] = changes[:, index - 1]
        keys = np.clip(self._targets + changes, joints.LOWER - _OVERDRIVE, joints.UPPER + _OVERDRIVE)
        keys = np.insert(keys, 0, self.start.targets, axis=1)
        times, before = np.tile(self._times, (len(keys), 1)), self.contact + 1
        ends = np.cumsum(np.diff(self._times)[:before] * np.exp(_RETIMING * unknowns[:, :before, -1]), axis=1)
        times[:, 1:before] = ends[:, :-1] * self._times[before] / ends[:, -1:]
        steps = round(times[:, last + 1].max() / STEP) + 2
        targets = np.array([servo_targets(*try_, steps) for try_ in zip(times, keys, strict=True)])
        return times, keys, simulate(self.body, self.start.qpos, targets, jobs=jobs)


def _stand(body: Body, pose: Degrees, footing: Footing) -> tuple[Floats, Floats]:
    """The `qpos` of a pose on its footing, and the servo targets that hold it."""
    across = np.add(footing.steps, (HALF_STANCE, -HALF_STANCE))
    palms = None if footing.ball is None else costs.palms_on(footing.ball, np.array([1.0, 0.0, 0.0]))
    stance = posing.Stance(
        soles=body.size * np.column_stack([across, footing.lifts, np.add(footing.ahead, ANKLE_LINE)]),
        weight=(body.size * footing.weight, body.size * (ANKLE_LINE + 0.5 * sum(footing.ahead) + _BALANCE)),
        pitch=np.radians(footing.pitch),
        palms=None if palms is None else body.size * palms,
        knee=None if footing.knee is None else body.size * footing.knee,
    )
    qpos = posing.stand(body, joints.angles(pose), stance)
    left = float(np.clip((footing.weight - across[1]) / (across[0] - across[1]), 0.1, 0.9))
    load = (left, 1.0 - left)
    if any(footing.lifts):
        load = (float(footing.lifts[0] == 0.0), float(footing.lifts[1] == 0.0))
    return qpos, posing.holding_targets(body, qpos, load=load)


def _sample(values: Floats, steps: Floats) -> Floats:
    """`values` (tries, steps, ...) between steps, at each try's own `steps` (tries, samples)."""
    whole, tries = steps.astype(np.int64), np.arange(len(values))[:, None]
    share = (steps - whole).reshape(*steps.shape, *[1] * (values.ndim - 2))
    return np.asarray((1.0 - share) * values[tries, whole] + share * values[tries, whole + 1])
