"""Random shots, absurd ones among them: python scripts/fuzz_shots.py [SHOTS] [SEED] [ENGINE]

Lists each that gives an exception, a number that is not finite, or a ball through the keeper's body.
"""

import sys
import traceback

import numpy as np

from cleansheet import Goal, InputError, Keeper, Shot
from cleansheet.football.attempt import Attempt, Deflection
from cleansheet.football.shot import MAX_SPEED, MAX_SPIN
from cleansheet.keeper.evaluation.playing import AttemptMatch
from cleansheet.keeper.replay import record
from cleansheet.motion import body

GOALS = (Goal(), Goal(), Goal(), Goal(3, 2), Goal(3.66, 1.83), Goal(1, 0.5), Goal(20, 10))
LEVELS = ("perfect", "pro", "amateur", "beginner", 1.5)
SAMPLES = np.linspace(0.0, 1.0, 41)  # Through a frame: every 3 cm for the fastest ball.


def vector(rng, longest):
    direction = rng.normal(size=3)
    return tuple(direction / np.linalg.norm(direction) * 0.999 * longest * rng.random())


def absurd(rng, goal):
    """From under his nose or the far end, at any pace; half of them at his goal, and some straight at him."""
    out = 10 ** rng.uniform(-1.5, 2.0)
    origin = np.clip(out * rng.normal(0, 0.7), -100, 100), rng.choice([0, 0, 1, 2, 30]) * rng.random(), out
    spin = vector(rng, MAX_SPIN * rng.integers(2))
    knuckle = int(rng.integers(1000)) if rng.random() < 0.2 else None
    velocity = vector(rng, rng.choice([0.0, 1e-6, 1.0, 10.0, MAX_SPEED, MAX_SPEED]))
    shot = Shot(origin, velocity, spin, knuckle)
    if rng.random() < 0.7:
        x, y = rng.choice([0.1, 0.6]) * goal.width * rng.uniform(-1, 1), rng.uniform(0.11, 1.1 * goal.height)
        try:
            shot = Shot.at(x, y, speed=rng.uniform(3, MAX_SPEED), origin=origin, spin=spin, knuckle=knuckle)
        except InputError:
            line = np.subtract((x, y, 0.0), origin)
            shot = Shot(origin, tuple(line / np.linalg.norm(line) * rng.uniform(0, MAX_SPEED)), spin)
    touch = Deflection(rng.uniform(0.01, 1.0), vector(rng, MAX_SPEED)) if rng.random() < 0.1 else None
    return Attempt(shot, deflection=touch)


def depths(balls, capsules, radii):
    """How far inside each capsule (n, parts, 2, 3) the centre of each ball (n, 3) is."""
    start, axis = capsules[:, :, 0], capsules[:, :, 1] - capsules[:, :, 0]
    offset = balls[:, None] - start
    along = np.clip((offset * axis).sum(-1) / ((axis * axis).sum(-1) + 1e-12), 0.0, 1.0)
    return radii - np.linalg.norm(offset - along[..., None] * axis, axis=-1)


def through_body(replay):
    """The first time at which the centre of a loose ball enters his flesh, or None.

    It shares no code with the ball's collisions. A ball may start inside him, and has to leave first.
    """
    shape, ball, fps = replay.cast.build.shape, replay.ball, replay.clip.fps
    capsules = body.all_capsules(replay.bodies, shape.joints, shape.ends)
    gaps = -depths(ball, capsules, shape.radii).max(axis=1)
    kicked = np.arange(len(ball)) >= fps * next(event.time for event in replay.events if event.kind == "kick")
    loose = ~replay.held & np.logical_or.accumulate(kicked & (gaps > 0.1))
    turns = {int(event.time * fps + nudge) for event in replay.events for nudge in (-1e-6, 1e-6)}
    for frame in np.flatnonzero(loose[:-1] & loose[1:] & (gaps[:-1] < 2.0)):
        # The ball's path has a corner in a frame with a collision, so only that frame's end is known.
        shares = SAMPLES[-1:] if frame in turns else SAMPLES
        path, limbs = (
            one[frame] + np.multiply.outer(shares, one[frame + 1] - one[frame]) for one in (ball, capsules)
        )
        if depths(path, limbs, shape.radii).max() > 0.0:
            return frame / fps
    return None


def fault(keeper, seed, index):
    """What is wrong with one shot, or None."""
    rng = np.random.default_rng([seed, index])
    goal, level = GOALS[rng.integers(len(GOALS))], LEVELS[rng.integers(len(LEVELS))]
    keeper, attempt = keeper.replace(level=level, offset=rng.choice([0, 0, 0.3, 5])), absurd(rng, goal)
    try:
        replay = record(AttemptMatch(keeper, attempt, goal=goal, seed=index), attempt.shot)
        if not all(np.isfinite(one).all() for one in (replay.ball, replay.ball_rotations, replay.bodies)):
            found = "a number is not finite"
        elif (time := through_body(replay)) is not None:
            found = f"the ball is in his body at {time:.2f} s"
        else:
            return None
    except Exception:
        found = traceback.format_exc(limit=-2)
    return f"Shot {index}: {found}\n  {level}, offset {keeper.offset}, {goal}, {attempt}"


def main(shots="10000", seed="0", engine="warp"):
    keeper, faults = Keeper(engine=engine), 0
    for index in range(int(shots)):
        if found := fault(keeper, int(seed), index):
            faults += 1
            print(found, flush=True)
    print(f"{faults} faults in {shots} shots")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
