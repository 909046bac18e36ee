"""A keeper in a game that has its own ball, with no air to slow it, and a goal at the far end."""

import numpy as np

import cleansheet as cs

GRAVITY, RADIUS = np.array([0.0, -9.81, 0.0]), 0.11
keeper = cs.Keeper(level="pro")


def shoot(origin, target, flight, steps, seed):
    """Play one shot with the time steps that `steps()` gives. Returns whether he kept it out."""
    live = cs.LiveKeeper(keeper, at=(52.5, 0, 0), facing=(-1, 0, 0), seed=seed)
    ball = np.array(origin)
    live.step(0.3, ball, (0, 0, 0))  # He is set for it.
    velocity = (np.array(target) - ball) / flight - 0.5 * GRAVITY * flight
    while live.time < 4.0:
        dt = steps()
        ball, velocity = ball + velocity * dt + 0.5 * GRAVITY * dt**2, velocity + GRAVITY * dt
        if ball[1] < RADIUS:
            ball[1], velocity[1] = RADIUS, 0.6 * abs(velocity[1])
        frame = live.step(dt, ball, velocity)  # Draw frame.pose here.
        ball, velocity = frame.ball, frame.ball_velocity
        if ball[0] > 52.5 + 2 * RADIUS:
            return abs(ball[2]) > 3.66 or ball[1] > 2.44
    return True


rng = np.random.default_rng(1)
shots = [
    ((rng.uniform(30, 38), RADIUS, rng.uniform(-8, 8)), (52.5, rng.uniform(0.2, 2.2), rng.uniform(-3.3, 3.3)))
    for _ in range(40)
]
clocks = {
    "30 frames a second": lambda: 1 / 30,
    "60 frames a second": lambda: 1 / 60,
    "144 frames a second": lambda: 1 / 144,
    "uneven steps": lambda: rng.uniform(0.004, 0.04),
}
for name, steps in clocks.items():
    saved = sum(shoot(origin, target, 0.9, steps, seed) for seed, (origin, target) in enumerate(shots))
    print(f"At {name} he saves {saved} of {len(shots)}.")
