"""What each of his swings does to a ball. A body finds that out once, by trying them, and aims by it."""

import cmath
from dataclasses import dataclass

import numpy as np

from cleansheet.control.controller import STEPS, TICK, Situation
from cleansheet.control.standing import Legs
from cleansheet.football.ball import POSITION, RADIUS, VELOCITY, coast, fly, read
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.simulated.sending import Errand, Send
from cleansheet.keeper.simulated.swings import SWINGS
from cleansheet.physics.simulation import Simulation
from cleansheet.runtime import launching
from cleansheet.runtime.asset import Technique
from cleansheet.runtime.techniques import ROLL

_FASTEST = 40.0  # m/s


@dataclass(frozen=True, eq=False)
class Practice:
    technique: int
    ends: tuple[complex, ...]
    """Where each of its `efforts` sent the ball, from his right foot: forward, and to his left."""
    origin: Vec
    moment: float
    """Where and when the last let it go."""

    @classmethod
    def of(cls, legs: Legs, technique: int) -> "Practice":
        ends = []
        for effort in SWINGS[technique].efforts:
            ball, foot, moment = _try_swing(legs, technique, effort)
            x, _, z = _end(ball, technique == ROLL)
            ends.append(complex(z, x) - foot)
        return cls(technique, tuple(ends), vec.at(ball, POSITION), moment)

    def errand(self, foot: complex, target: complex) -> Errand:
        """The swing that comes nearest to `target`, with his right foot there."""
        ranges, efforts = np.maximum.accumulate(np.abs(self.ends)), SWINGS[self.technique].efforts
        effort, aside = (
            np.interp(abs(target - foot), ranges, of).item() for of in (efforts, np.angle(self.ends))
        )
        return Errand(
            technique=self.technique, effort=effort, place=foot, heading=cmath.phase(target - foot) - aside
        )

    def record(self) -> Technique:
        """For deciding. Its velocity is that with which `launching`'s ball goes as far as his best."""
        angle, (_, height, ahead) = SWINGS[self.technique].angle * (self.technique != ROLL), self.origin
        speed = launching.speed_for((0.0, height, 0.0), vec.Z, angle, max(map(abs, self.ends)), _FASTEST)
        velocity = 0.0, speed * np.sin(angle), speed * np.cos(angle)
        return Technique.new(moment=self.moment, ball=(0.0, height, ahead), velocity=velocity)


def _try_swing(legs: Legs, technique: int, effort: float) -> tuple[Floats, complex, float]:
    """From his stance, toward +Z: the ball as it leaves him, where his right foot was, and the time taken."""
    sim, send = Simulation(legs.stance.body, legs.stance.qpos), Send(legs)
    now = Situation(sim)
    foot = send.foot(now)
    send.errand = Errand(technique=technique, effort=effort, place=foot, heading=0.0)
    send.begin(now)
    while True:
        sim.step(send.act(now), steps=STEPS)
        if send.one_handed and (ball := send.released(now)) is not None:
            return ball, foot, sim.time
        now.elapsed += TICK


@kernel
def _end(leaving: Floats, rolls: bool) -> Vec:
    """Where a ball first lands, or where one that `rolls` has slowed to an easy pace."""
    ball = read(leaving)
    while vec.length(ball[VELOCITY]) > launching.ARRIVES_AT if rolls else ball[POSITION][1] > RADIUS:
        ball = coast(ball, TICK) if rolls else fly(ball, TICK)
    return ball[POSITION]
