"""What a save is to withstand, and what is wanted of it all the same."""

import math

import numpy as np

from cleansheet.control.controller import STEPS, TICK
from cleansheet.football.ball import MASS
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.bake import blemishes
from cleansheet.keeper.bake.regulator import Lesson, Rollout
from cleansheet.keeper.bake.replay import replay
from cleansheet.keeper.repertoire import Reference
from cleansheet.keeper.simulated import reaching
from cleansheet.keeper.simulated.arms import Arms
from cleansheet.keeper.simulated.athlete import Athlete
from cleansheet.keeper.simulated.disturbance import Disturbance
from cleansheet.keeper.simulated.feedback import CORRECTED, FRAGMENT
from cleansheet.keeper.simulated.limb_reflexes import guard, prop
from cleansheet.keeper.simulated.moves import Blend, hurried
from cleansheet.keeper.simulated.reaching import UPPER_BODY
from cleansheet.motion import humanoid as h
from cleansheet.physics.body import MARKERS, READINGS, ROOT, STANDARD_MASS, STEP
from cleansheet.physics.simulation import Simulation

# Mishaps: each is a standard deviation, or a range.
_MASS, _FRICTION = 0.06, 0.12  # share, and coefficient
_START = 0.01, 0.025  # m and rad, at most
_SHOVE = 9.0  # N·s along each level axis, for the standard mass
_OFF_AIM = 0.13, 0.1, 0.05  # m by which the ball is off the save's own
_OFF_TIME = 0.02  # s
_BALL_SPEED = 6.0, 24.0  # m/s
# A ball that he has misread gets one hand. These are as measured in open play.
_MISREAD, _MISSED = 0.45, 0.3  # its share of all balls, and the share of those that he does not touch
_UNHURRIED, _SELDOM = ("catch", "scoop", "step_dive"), 0.15  # saves that follow a good look, and that share
_OUT_OF_TIME = 0.6, 1.2  # shares of the save's time
_NEARER, _SCATTER = (
    (-0.22, -0.1, 0.0),
    (0.35, 0.27, 0.08),
)  # m off a dive's own ball: the mean, and about that
_PARRY = 12.0, 34.0  # m/s by which it changes the ball's velocity
_FURTHER = 0.18, 0.18, 0.0  # m beyond the baked one that he is asked to take a step dive, for the top corner
_BEYOND = 0.5  # what it matters to dive too far, or too high for a high ball, beside falling short
_HIGH = 1.4  # m
_ONTO_FRONT = 0.12  # the sine of the roll toward his front with which he is to lie: his back has no prop
_REACHES = 80
_CHANGES = 0.4  # the share of the tries that he begins as if for another ball
_OTHER_BALLS, _LIKE_THAT = 1.1, 0.8  # m within which that is, and the most share of that save in his targets
_CHANGED = 0.1, 0.4  # the shares of the time to the ball between which he changes his mind

_CENTRE, _HEAD = READINGS.index("centre_of_mass"), READINGS.index("head")
_CHEST, _HIPS = (
    slice(READINGS.index(f"{part}_left"), READINGS.index(f"{part}_forward") + 1) for part in ("chest", "hips")
)
_FEET = [READINGS.index(f"{side}_{part}") for side in ("left", "right") for part in ("heel", "toe")]
_PALMS = [READINGS.index(f"{side}_palm") for side in ("left", "right")]
_LENGTHS = np.arange(len(READINGS))[:, None] <= len(MARKERS)


class SaveLesson(Lesson):
    """He is to keep to the baked motion, most of all at the ball and as he comes to rest."""

    effort = 4.0

    def __init__(
        self,
        athlete: Athlete,
        save: Reference,
        rng: np.random.Generator,
        *,
        lead: float = 0.0,
        held: float = 0.85,
    ) -> None:
        """`lead` is as `Policy.lead`, and `held` the share of the balls in reach that he catches."""
        baked, times, save = replay(athlete.body, save), save.controls["times"], hurried(save, lead)
        move, self._athlete, self._save, self._held = Blend(save, save, 0.0, 1), athlete, save, held
        count = int(move.length / (FRAGMENT * TICK)) + 1
        steps = np.arange(count * FRAGMENT * STEPS + 1)
        self._down, self._script = move.ends_down, move.targets().take(steps, axis=0, mode="clip")
        steps = np.rint(np.interp(steps * STEP, save.controls["times"], times) / STEP).astype(np.int64)
        self._qpos, readings = (
            each[0].take(steps, axis=0, mode="clip") for each in (baked.qpos, baked.readings)
        )
        self._readings = self._scaled(readings[::STEPS])
        self._further = np.array(_FURTHER) * (save.kind == "step_dive")
        self._outward = np.array([self._down, save.ball[1] > _HIGH * athlete.body.size, 0.0])
        self._ends = (np.arange(count) + 1.0) * FRAGMENT * TICK
        # Until the ball, the upper body is the reach's.
        after = self._ends[:, None] > save.contact_time + 1.5 * FRAGMENT * TICK
        self.free = ((CORRECTED >= UPPER_BODY) | after).astype(np.float64)
        self.sim = Simulation(athlete.body, athlete.set_qpos, targets=athlete.set_targets)
        self._others = [
            self._unlike(other.first, lead / (save.contact_time + lead))
            for other in athlete.moves.moves
            if not other.share
            and other.side > 0
            and 0.0 < math.dist(other.first.ball, save.ball) < _OTHER_BALLS * athlete.body.size
        ]
        self._start, self._aims = self.sim.snapshot(), [self._aim(rng) for _ in range(_REACHES)]

    def play(self, rollout: Rollout, rng: np.random.Generator) -> None:
        sim, contact = self.sim, self._save.contact_time
        sim.restore(self._start)
        mass, friction = np.clip(rng.normal(size=2), -2.0, 2.0) * (_MASS, _FRICTION)
        mishap = Disturbance(metres=_START[0], radians=_START[1], mass=1.0 + mass, friction=friction)
        mishap.apply(sim, seed=int(rng.integers(1 << 31)))
        shove = _SHOVE * sim.body.mass / STANDARD_MASS * rng.normal(size=3) * (1.0, 0.0, 1.0)
        shoved = int(rng.integers(max(round(0.5 * contact / (FRAGMENT * TICK)), 1)))
        arms = Arms(0.0)
        meeting, offset, arms.aim, arms.swing, hand = self._aims[rng.integers(_REACHES)]
        arms.usual = self._qpos[round(meeting / STEP), ROOT:][:UPPER_BODY]
        held = hand is None and rng.uniform() < self._held
        speed = (
            rng.uniform(*_BALL_SPEED) if hand is None else rng.uniform(*_PARRY) * (rng.uniform() > _MISSED)
        )
        blow = MASS * speed * (rng.normal(0.0, (0.35, 0.2, 0.1)) - vec.Z)
        if self._others and rng.uniform() < _CHANGES:
            fading = np.clip(
                (contact * rng.uniform(*_CHANGED) - self._ends) / (2 * FRAGMENT * TICK) + 1.0, 0.0, 1.0
            )
            other = self._others[rng.integers(len(self._others))]
            rollout.noise += rng.uniform(0.0, _LIKE_THAT) * fading[:, None] * other
        rollout.causes = np.zeros((len(self.free), 10))
        rollout.causes[:, :2], rollout.causes[shoved, 2:4] = (mass, friction), shove[::2]
        rollout.causes[:, 4:7], met = offset, int(meeting / TICK) + 1
        rollout.causes[met // FRAGMENT, 7:] = blow
        rollout.see(sim, vec.ZERO)
        for fragment in range(len(self.free)):
            if fragment == shoved:
                sim.shove(shove, duration=FRAGMENT * TICK)
            targets = rollout.correct(fragment, self._script).reshape(FRAGMENT, STEPS, -1)
            for tick, rows in enumerate(targets, fragment * FRAGMENT):
                if tick == met:
                    self._meet(blow, held, hand)
                arms.lay_over(rows, sim, meeting)
                guard(rows, sim, hands=tick >= met)
                if tick >= met and self._down:
                    prop(rows, sim, 1)
                sim.step(rows)
                rollout.see(sim, vec.ZERO)

    def residuals(self, felt: Floats, readings: Floats, qpos: Floats) -> Floats:
        size, ends = self._athlete.body.size, self._ends[:, None]
        readings, step, since = self._scaled(readings), TICK / np.sqrt(size), ends - self._save.contact_time
        off, hips = readings - self._readings, qpos[..., :3] / size
        drift = np.diff(off, axis=1)[:, FRAGMENT - 1 :: FRAGMENT] / step
        off, errors = off[:, FRAGMENT::FRAGMENT], (qpos - self._qpos[::STEPS])[:, FRAGMENT::FRAGMENT]
        ball, before = np.exp(-np.square(since / 0.07)), since < 0.07
        rest = np.exp((ends - ends[-1]) / 0.15)
        turns = [off[:, :, part].reshape(*off.shape[:2], -1) for part in (_HIPS, _CHEST)]
        astray = errors[..., :3] / size - self._further * ball
        beyond = astray * self._outward > 0.0
        terms = [
            astray * (2.5 * before + 19.0 * ball) * np.where(beyond, _BEYOND, 1.0),
            turns[0] * (0.7 + 5.0 * ball),
            errors[..., ROOT + CORRECTED] * self.free * (0.7 + 1.0 * rest),
            drift[:, :, _CENTRE] * (0.3 + 1.0 * ball + 1.5 * rest),
            1.4 * blemishes.scuffs(hips, readings, step),
            0.55 * blemishes.slams(readings, step),
            3.2 * blemishes.haste(hips, step),
            blemishes.strains(hips, readings, qpos[..., ROOT:], step),
        ]
        if self._down:
            rolls = off[:, :, [_HIPS.stop - 1, _CHEST.stop - 1], 1] + _ONTO_FRONT
            terms += [
                off[:, :, _FEET, 1] * 3.0 * before,
                rolls * (1.5 * ~before + 4.0 * rest),
                np.maximum(rolls - 0.15, 0.0) * 4.0 * (since > 0.25),
                drift[:, :, _HIPS.stop - 1, 1:2] * 0.8 * rest,
                np.minimum(off[:, :, [_CENTRE, *_PALMS], 2] - 0.03, 0.0) * 3.0 * ~before,
                np.minimum(off[:, :, [_HEAD], 1], 0.0) * 5.0 * ~before,
            ]
        else:
            stance = off[:, :, _FEET] - off[:, :, [_CENTRE]]
            terms += [
                stance.reshape(*off.shape[:2], -1) * (1.0 + 2.0 * ~before + 3.0 * rest),
                turns[1] * ~before,
            ]
        return np.concatenate(terms, axis=-1)

    def _unlike(self, other: Reference, hurry: float) -> Floats:
        """(fragments, `CORRECTED`): how the targets of another save, hurried by that share, differ."""
        other = hurried(other, hurry * other.contact_time)
        steps = np.arange(len(self.free)) * FRAGMENT * STEPS + FRAGMENT * STEPS // 2
        targets = Blend(other, other, 0.0, 1).targets().take(steps, axis=0, mode="clip")
        return np.asarray((targets - self._script[steps])[:, CORRECTED] * self.free)

    def _scaled(self, readings: Floats) -> Floats:
        return np.asarray(readings / np.where(_LENGTHS, self._athlete.body.size, 1.0))

    def _aim(self, rng: np.random.Generator) -> tuple[float, Floats, Floats, Floats, int | None]:
        """When a ball comes, how far off the save's own, the arms' aim and swing, and any parrying hand."""
        athlete, offset, contact = self._athlete, rng.normal(0.0, _OFF_AIM), self._save.contact_time
        meeting, hand, swing = contact + rng.normal(0.0, _OFF_TIME), None, np.zeros(UPPER_BODY)
        if (
            misread := rng.uniform() < (_SELDOM if self._save.kind in _UNHURRIED else _MISREAD)
            and self._held < 1.0
        ):
            meeting = contact * rng.uniform(*_OUT_OF_TIME)
            offset = athlete.body.size * rng.normal(self._down * np.array(_NEARER), _SCATTER)
        usual = self._qpos[round(meeting / STEP)]
        pose, (x, y, z) = athlete.pose(usual), (self._save.ball + offset).tolist()
        grip = reaching.catching(pose, (x, max(y, 0.11), z), (0.0, 0.0, -1.0), np.zeros((2, 3)))
        aim, misses = reaching.reach(athlete.build, pose, usual, usual[ROOT:], grip)
        if misread:
            hand, qpos = int(misses.argmin()), usual.copy()
            grip = reaching.parrying(grip, hand, vec.Z, misses[hand])
            aim, misses = reaching.reach(athlete.build, pose, usual, usual[ROOT:], grip)
            qpos[ROOT:][:UPPER_BODY] = aim
            swing = reaching.swing(athlete.build, athlete.pose(qpos), qpos, usual[ROOT:], grip)
        aim, hopeless = reaching.held_back(aim, usual[ROOT:]), reaching.hopelessness(misses)
        return meeting, offset, aim + hopeless * (usual[ROOT:][:UPPER_BODY] - aim), swing, hand

    def _meet(self, blow: Floats, held: bool, hand: int | None) -> None:
        sim, sides = self.sim, (0, 1) if hand is None else (hand,)
        if held:
            sim.hold()
        for side in sides:
            sim.strike(h.HAND[side], sim.readings[_PALMS[side]], blow / len(sides))
