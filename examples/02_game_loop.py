"""Drive a keeper from a game's own loop: a player runs across the box and shoots."""

import cleansheet as cs

keeper = cs.Keeper(level="amateur")
match = cs.Match(keeper, seed=3)
for tick in range(120):
    ball = (8.0 - 0.05 * tick, 0.0, 18.0)
    match.place_ball(ball)
    match.step(1 / 60)

match.shoot(cs.Shot.at(-1.5, 0.8, speed=21, origin=ball, spin=(0, 30, 0)))
while not match.over:
    frame = match.step(1 / 60)
    hips = frame.pose.world_positions()[0]  # Skin `keeper.character` with this pose.
    for event in frame.events:
        print(f"{event.time:5.2f} s  {event.kind:8} {event.part or '':14} his hips at x = {hips[0]:.2f}")
print(match.outcome)
