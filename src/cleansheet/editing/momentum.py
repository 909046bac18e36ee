"""The angular momentum of a humanoid, and the turn in the air that keeps it constant."""

import numpy as np

from cleansheet.geometry import quat, quaternions, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.motion import body
from cleansheet.motion import humanoid as h

_GYRATION = 0.09  # m: each segment spins like a ball with this radius of gyration, our estimate
_STAGES, _NEWTON_STEPS = 6, 6
_PROBE, _CLOSED = 1e-5, 1e-3  # m²/s, rad


def conserve_spin(bodies: Floats, masses: Floats, fps: float) -> None:
    """Turn each of the `bodies` of one flight so that its angular momentum is the same throughout.

    The first and the last keep their orientation: the momentum is found by shooting from one to the other.
    """
    own, inertia = angular_momenta(bodies, masses, fps)
    yields = np.linalg.inv(inertia) / fps

    momentum = steady = np.linalg.solve(yields.sum(axis=0), np.einsum("fij,fj->i", yields, own))
    # A tumbling body has several ways to the same landing. Bringing in the unevenness by stages keeps to
    # the one nearest the clip.
    for stage in range(1, _STAGES + 1):
        uneven = steady + stage / _STAGES * (own - steady)
        momentum, error = _shoot(momentum, uneven, yields)
    # Whatever the shooting leaves is spread over the flight, so that he lands as he did in any case.
    closing = quaternions.from_rotvec(np.linspace(0.0, -1.0, len(bodies))[:, None] * error)
    _turn_all(bodies, quaternions.multiply(closing, _turns(momentum, own, yields)))


def _shoot(momentum: Floats, own: Floats, yields: Floats) -> tuple[Floats, Floats]:
    """The momentum near this one that ends the flight with no extra turn, and the turn that it leaves."""

    def miss(momentum: Floats) -> Floats:
        return np.array(quat.to_rotvec(quat.at(_turns(momentum, own, yields), -1)))

    error = miss(momentum)
    for _ in range(_NEWTON_STEPS):
        if np.linalg.norm(error) < _CLOSED:
            break
        slopes = np.transpose([(miss(momentum + probe) - error) / _PROBE for probe in _PROBE * np.eye(3)])
        step = np.linalg.lstsq(slopes, -error)[0]
        trials = ((momentum + share * step, miss(momentum + share * step)) for share in (1.0, 0.3, 0.1))
        better = next((trial for trial in trials if trial[1] @ trial[1] < error @ error), None)
        if better is None:
            break
        momentum, error = better
    return momentum, error


@kernel
def angular_momenta(bodies: Floats, masses: Floats, fps: float) -> tuple[Floats, Floats]:
    """Between each frame and the next: the momentum (3,) about the centre of mass and the inertia (3, 3).

    Both are per kilogram.
    """
    momenta, inertia = np.zeros((len(bodies) - 1, 3)), np.zeros((len(bodies) - 1, 3, 3))
    for frame in range(len(momenta)):
        now, later = bodies[frame], bodies[frame + 1]
        centre, next_centre = body.centre_of_mass(now, masses), body.centre_of_mass(later, masses)
        total = vec.ZERO
        for joint in range(h.BODY):
            share = masses[joint, 3]
            start = vec.sub(body.point(now, joint, vec.at(masses, joint)), centre)
            end = vec.sub(body.point(later, joint, vec.at(masses, joint)), next_centre)
            spin = quat.to_rotvec(
                quat.mul(body.rotation(later, joint), quat.inverse(body.rotation(now, joint)))
            )
            total = vec.step(total, vec.step(vec.cross(start, end), spin, _GYRATION**2), share * fps)
            arm = vec.lerp(start, end, 0.5)
            for i in range(3):
                inertia[frame, i, i] += share * (vec.dot(arm, arm) + _GYRATION**2)
                for j in range(3):
                    inertia[frame, i, j] -= share * arm[i] * arm[j]
        vec.put(momenta, frame, total)
    return momenta, inertia


@kernel
def _turns(momentum: Floats, own: Floats, yields: Floats) -> Floats:
    """(frames, 4): the turn of the whole body that makes its `own` momentum up to `momentum`."""
    out, turn = np.empty((len(own) + 1, 4)), quat.IDENTITY
    quat.put(out, 0, turn)
    for frame in range(len(own)):
        step, rows = vec.ZERO, yields[frame]
        for _ in range(2):  # The midpoint rule.
            midway = quat.mul(turn, quat.from_rotvec(vec.scale(step, 0.5)))
            seen = quat.rotate(quat.inverse(midway), (momentum[0], momentum[1], momentum[2]))
            lack = vec.sub(seen, vec.at(own, frame))
            step = (
                vec.dot(vec.at(rows, 0), lack),
                vec.dot(vec.at(rows, 1), lack),
                vec.dot(vec.at(rows, 2), lack),
            )
        turn = quat.mul(turn, quat.from_rotvec(step))
        quat.put(out, frame + 1, turn)
    return out


@kernel
def _turn_all(bodies: Floats, turns: Floats) -> None:
    for frame in range(len(bodies)):
        body.turn(bodies[frame], h.HIPS, quat.at(turns, frame))
