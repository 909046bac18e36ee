"""The motion that a body is to follow, at every step of the simulation."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from cleansheet.editing import ik
from cleansheet.editing.feet import ease
from cleansheet.editing.retarget_contacts import leg_size, sole_heights
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, retime
from cleansheet.motion.skeleton import Skeleton
from cleansheet.physics.body import STEP
from cleansheet.physics.tracking.angles import BALLS, angles_of, qpos_of

_SMOOTHING = 0.015  # s: a capture's noise would otherwise shake the servos through their damping
_GLITCH = 9  # steps among which the median speed is taken, since captures jump from one frame to the next
_CLEARANCE, _SWINGING = 0.05, 1.5  # m that a foot is lifted when it skims the ground at this many m/s


@dataclass(frozen=True, eq=False)
class Guide:
    """Each array has a row for each step."""

    bodies: Floats
    angles: Floats
    rates: Floats
    """Of the angles, per second."""
    qpos: Floats
    qvel: Floats

    def __len__(self) -> int:
        return len(self.bodies)

    def held(self, step: int) -> "Guide":
        """One step's pose, at rest."""
        row = [min(step, len(self) - 1)]
        return Guide(
            self.bodies[row], self.angles[row], 0.0 * self.rates[row], self.qpos[row], 0.0 * self.qvel[row]
        )

    @staticmethod
    def of(clip: Clip) -> "Guide":
        """From a clip on a standard skeleton."""
        times = STEP * np.arange(max(np.ceil(clip.duration / STEP - 1e-6), 1) + 1)
        return Guide.through(body.bodies_of(retime(clip, times, fps=1.0 / STEP)), clip.skeleton)

    @staticmethod
    def through(bodies: Floats, standard: Skeleton) -> "Guide":
        """From two or more poses (see `motion.body`) of a standard skeleton, a step apart."""
        bodies = _stepping_clear(bodies, standard)
        angles = angles_of(bodies[..., :4])
        hinges = np.setdiff1d(np.arange(angles.shape[1]), BALLS)
        angles[:, hinges] = np.unwrap(angles[:, hinges], axis=0)
        rates = _rate(np.diff(angles, axis=0))
        travel = _rate(np.diff(bodies[:, h.HIPS, 4:], axis=0))
        qvel = np.concatenate((travel, _spin(bodies[:, h.HIPS, :4]), rates), axis=1)
        qvel[:, 6 + BALLS] = _spin(quaternions.from_rotvec(angles[:, BALLS]))
        return Guide(bodies, angles, rates, qpos_of(bodies, angles), qvel)


def _stepping_clear(bodies: Floats, standard: Skeleton) -> Floats:
    """`bodies` with each swinging foot lifted. People skim the ground, and a body that sags would trip."""
    size, lifted = leg_size(standard), bodies.copy()
    speeds = np.linalg.norm(_rate(np.diff(bodies[:, h.TOE, 4::2], axis=0)), axis=-1)
    lacking = np.clip(_CLEARANCE * size - 0.5 * sole_heights(bodies, standard), 0.0, _CLEARANCE * size)
    lifts = lacking * ease(speeds / _SWINGING - 0.5)
    for step, side in np.argwhere(lifts > 1e-4).tolist():
        x, y, z = bodies[step, h.FOOT[side], 4:].tolist()
        ik.place(lifted[step], h.THIGH[side], (x, y + lifts[step, side], z))
    return lifted


def _spin(turns: Floats) -> Floats:
    """Angular velocity in the turning frame, as MuJoCo has it."""
    return _rate(quaternions.to_rotvec(quaternions.multiply(quaternions.inverse(turns[:-1]), turns[1:])))


def _rate(changes: Floats) -> Floats:
    padded = median_filter(np.concatenate((changes, changes[-1:])) / STEP, _GLITCH, mode="mirror", axes=(0,))
    return np.asarray(gaussian_filter1d(padded, _SMOOTHING / STEP, axis=0, mode="reflect"))
