"""Wild steps, shots and orders: python scripts/fuzz_steps.py [CALLS] [SEED] [ENGINE]

Each must give a finite frame, or an `InputError` that leaves the snapshot as it was. `make bounds-check` runs
it with NUMBA_BOUNDSCHECK=1, under which an index out of range raises.
"""

import math
import sys
import warnings

import numpy as np
from fuzz_shots import GOALS, LEVELS, absurd

import cleansheet as cs

ODD = (math.nan, math.inf, -math.inf, 1e300, -1e7, 9e5, 1e-300, 0.0, -0.0, "1 m", None)
STEPS = (1 / 60, 1 / 60, 1 / 60, 1 / 144, 1 / 30, 0.25, 0.0, 1e-12, 1e-8, 3.0)
SENDING = ("roll", "throw", "punt", "kick")
SPELL = 100  # calls to one keeper

warnings.simplefilter("ignore", cs.InputWarning)  # A place may be beyond him.


def number(rng, scale):
    return ODD[rng.integers(len(ODD))] if rng.random() < 0.02 else scale * rng.normal()


def vector(rng, scale):
    return number(rng, scale), number(rng, scale), number(rng, scale)


def others(rng):
    count = rng.choice([0, 0, 0, 3, 40], p=[0.3, 0.3, 0.3, 0.09, 0.01])
    players = [cs.Player(vector(rng, 10), has_ball=rng.random() < 0.1) for _ in range(count)]
    return {"players": players, "may_handle": rng.random() < 0.95}


def call(rng, host, last):
    """One wild thing. Returns a frame if it was a step."""
    dt, choice = number(rng, 40.0) if rng.random() < 0.02 else rng.choice(STEPS), rng.random()
    inside = last.body[rng.integers(len(last.body)), 4:] + 0.05 * rng.normal(size=3)
    if choice < 0.08:
        order = rng.choice(["go", "stay", "play", "play", "penalty", "dive", "dive", "rush", *SENDING]).item()
        to = inside + rng.choice([0, 3, 50]) * rng.normal(size=3) if rng.random() < 0.8 else vector(rng, 5)
        return host.order(
            order,
            to=to if order in ("go", "dive", *SENDING) else None,
            after=number(rng, 1) if rng.random() < 0.2 else 0.5,
        )
    if isinstance(host, cs.Match):
        if choice < 0.12:
            return host.shoot(absurd(rng, host.goal).shot)
        if choice < 0.14:
            return host.place_ball(inside if rng.random() < 0.5 else vector(rng, 30))
        if choice < 0.17:
            return host.deflect(vector(rng, 15), spin=vector(rng, 30))
        return host.step(dt, **others(rng))
    if choice < 0.12:
        ball, velocity = inside, vector(rng, 20)
    elif choice < 0.16:
        ball, velocity = vector(rng, 30), vector(rng, 30)
    elif choice < 0.22:  # At him, from anywhere.
        away = rng.normal(size=3) * (8, 0.5, 8)
        ball, velocity = inside + away, -away * rng.uniform(0.5, 5.0)
    else:
        ball, velocity = last.ball + last.ball_velocity / 60, last.ball_velocity
    return host.step(dt, ball, velocity if rng.random() < 0.8 else None, **others(rng))


def spell(keeper, seed):
    """Returns how many of its calls were refused."""
    rng, refused = np.random.default_rng(seed), 0
    keeper = keeper.replace(level=LEVELS[rng.integers(len(LEVELS))], offset=rng.choice([0, 0, 0.3, 5]))
    goal, (x, z) = GOALS[rng.integers(len(GOALS))], rng.normal(size=2)
    if rng.random() < 0.3:
        host = cs.Match(keeper, goal=goal)
        frame = host.step(0.0)
    else:
        host = cs.LiveKeeper(keeper, goal=goal, at=5.0 * rng.normal(size=3), facing=(x, 0, z))
        frame = host.step(0.0, (0, 0, 0))
    for index in range(SPELL):
        before = host.snapshot()
        try:
            frame = call(rng, host, frame) or frame
        except cs.InputError:
            refused += 1
            assert host.snapshot() == before, f"Call {index} of spell {seed} was refused, and changed him."
        shown = frame.body, frame.pose.rotations, frame.ball, frame.ball_velocity, frame.ball_rotation
        assert all(np.isfinite(one).all() for one in shown), f"Call {index} of spell {seed} is not finite."
    return refused


def main(calls="10000", seed="0", engine="warp"):
    keeper, spells = cs.Keeper(engine=engine), int(calls) // SPELL
    refused = sum(spell(keeper, (int(seed), index)) for index in range(spells))
    print(f"{spells * SPELL} calls: {refused} were refused, and the rest gave finite frames.")


if __name__ == "__main__":
    main(*sys.argv[1:])
