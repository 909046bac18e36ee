"""How long aiming and flying the ball take, warm and on one core: python benchmarks/ball.py"""

import numpy as np
from timing import race

from cleansheet.football import Goal, Shot
from cleansheet.football.collisions import MAX_HITS, Hit, advance
from cleansheet.football.flight import predict

STEPS = 120
CAPSULES = 18


def report(name, function, *, calls=1):
    (best,) = race(function, calls=200)
    print(f"{name:32} {best / calls * 1e6:6.1f} µs")


def main():
    shot, size, hits = Shot.at(2.8, 1.9), Goal().size, np.zeros(MAX_HITS, Hit.dtype)
    body = np.random.default_rng(0).uniform((1.0, 0.5, 0.0), (3.0, 2.0, 0.6), (CAPSULES, 2, 3))
    surface = np.full(CAPSULES, 0.06), np.full(CAPSULES, 0.3), np.full(CAPSULES, 0.6)

    def penalty():
        state = shot.state()
        for _ in range(STEPS):
            advance(state, 1 / 60, size, body, body, *surface, hits)

    report("Shot.at, by time", lambda: Shot.at(2.8, 1.9))
    report("Shot.at, by speed", lambda: Shot.at(2.8, 1.9, speed=24))
    report("Shot.at, by speed with spin", lambda: Shot.at(2.8, 1.9, speed=24, spin=(0, 50, 0)))
    report(f"predict, {STEPS} steps", lambda: predict(shot.state(), 1 / 60, STEPS))
    report(f"advance, {CAPSULES} capsules", penalty, calls=STEPS)


if __name__ == "__main__":
    main()
