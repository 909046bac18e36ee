"""A clip, performed by a body with mass."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.geometry.arrays import Floats
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.rig import Rig
from cleansheet.physics.ragdoll import Push
from cleansheet.physics.tracking.gains import Balance, Gains
from cleansheet.physics.tracking.physique import Physique
from cleansheet.physics.tracking.take import Setup, Take

_FALLEN = 0.35  # m by which the built-in keeper's hips or head are below the clip's


@dataclass(frozen=True, eq=False, kw_only=True)
class Performance:
    """What the body did. Each array has a row for each frame."""

    clip: Clip
    """With the skeleton, the frames and the place of the clip that was followed."""
    errors: Floats
    """The mean distance of the main joints from that clip's, in metres in the world."""
    forces: Floats
    """(frames, 3): the balance aid's mean force on the hips since the frame before, in newtons."""
    torques: Floats
    """(frames, 3): its torque, in N·m."""
    fell: bool

    @property
    def error(self) -> float:
        return float(self.errors.mean())

    @property
    def force(self) -> float:
        """The mean size of the outside force."""
        return float(np.linalg.norm(self.forces, axis=1).mean())

    @property
    def torque(self) -> float:
        return float(np.linalg.norm(self.torques, axis=1).mean())


def simulate(
    clip: Clip,
    *,
    physique: Physique | None = None,
    balance: Balance = "spring",
    gains: Gains | None = None,
    pushes: Sequence[Push] = (),
    limp: float | None = None,
    effort: float = 1.0,
    seed: int = 0,
    progress: Callable[[float], object] = lambda share: None,
) -> Performance:
    """Any humanoid's `clip`, followed by PD servos. Each push lasts a tenth of a second.

    With the balance "none", an optimiser changes the servos' targets so that no aid is needed. `effort`
    scales its search, and at 0 there is none. At the time `limp`, the servos and the aid let go.
    """
    physique = physique or Physique.of(clip)
    setup = Setup(balance=balance, gains=gains or Gains(), pushes=pushes, limp=limp, effort=effort, seed=seed)
    take = Take(clip, physique, setup)
    bodies, outside = body.bodies_of(take.standard), np.zeros((len(clip), 6))
    for frame in range(take.first, len(clip)):
        bodies[frame], outside[frame] = take.advance(frame / clip.fps)
        progress((frame + 1) / len(clip))
    result = _on_rig(body.with_bodies(take.standard, bodies), physique.rig, clip)
    joints = physique.rig.joints[: h.BODY]
    gaps = result.world_positions() - clip.world_positions()
    drop = -gaps[:, [joint for joint in joints[[h.HIPS, h.HEAD]] if joint >= 0], 1].min()
    return Performance(
        clip=result,
        errors=np.linalg.norm(gaps[:, joints[joints >= 0]], axis=2).mean(axis=1),
        forces=outside[:, :3],
        torques=outside[:, 3:],
        fell=bool(drop > _FALLEN * physique.size),
    )


def _on_rig(standard: Clip, rig: Rig, clip: Clip) -> Clip:
    """`standard` on the rig. Joints that carry none of the body's, such as fingers, move as in `clip`."""
    moved, parents = rig.from_standard(standard), rig.skeleton.parents
    carries = np.isin(np.arange(len(parents)), rig.joints[: h.BODY])
    for joint in reversed(np.flatnonzero(parents >= 0)):
        carries[parents[joint]] |= carries[joint]
    return replace(
        clip,
        translations=np.where(carries[:, None], moved.translations, clip.translations),
        rotations=np.where(carries[:, None], moved.rotations, clip.rotations),
    )
