"""The warp keeper's planning and frames, alone and in a crowd: python benchmarks/keeper.py

A frame is `Match.step(1 / 60)` and the pose on his character, over whole shots: set, save, get up, return.
"""

import time

import numpy as np
from timing import duration, race, report

import cleansheet as cs
from cleansheet.keeper.evaluation import suite

SHOTS = [attempt.shot for attempt in suite()]
KEEPER_FRAMES, FEWEST_FRAMES = 30_000, 300


def frames(keeper, count):
    """The seconds of each frame of `count` matches, in which a shot is taken as soon as the last is over."""
    matches, taken, times = [cs.Match(keeper, seed=seed) for seed in range(count)], 0, []
    for _ in range(max(KEEPER_FRAMES // count, FEWEST_FRAMES)):
        began = time.thread_time()
        for match in matches:
            if match.over:
                match.shoot(SHOTS[37 * taken % len(SHOTS)])
                taken += 1
            _ = match.step(1 / 60).pose
        times.append(time.thread_time() - began)
    return np.array(times)


def planning(keeper, shot):
    """The seconds of the frame in which he sees the shot and chooses, aims and fits a save."""
    match = cs.Match(keeper)
    match.shoot(shot)
    began = time.thread_time()
    match.step(1 / 60)
    spent = time.thread_time() - began
    if match.decision is None:
        raise SystemExit(f"He made no plan for {shot} in its first frame.")
    return spent


def rollback(keeper):
    """The seconds of a snapshot in mid-dive, of restoring it, and its bytes."""
    match = cs.Match(keeper)
    match.shoot(SHOTS[58])
    match.step(0.9)
    saved = match.snapshot()
    return *race(match.snapshot, lambda: match.restore(saved), calls=200), len(saved)


def main():
    keeper = cs.Keeper()
    frames(keeper, 1)
    plans = np.min([[planning(keeper, shot) for shot in SHOTS] for _ in range(3)], axis=0)
    report("Planning a save, median", np.median(plans), under=1e-3, note=f"  at most {duration(plans.max())}")
    for count in (1, 10, 100):
        times = frames(keeper, count)
        note = f"  median {duration(np.median(times))}, 99% under {duration(np.percentile(times, 99))}"
        report(
            f"A frame with {count} in goal, mean", times.mean(), under=2e-4 if count == 1 else None, note=note
        )
    frame = frames(keeper, 1).mean()
    for engine in ("warp", "physics"):
        taking, restoring, size = rollback(keeper.replace(engine=engine))
        note = f"  {restoring / frame:.1f} warp frames; taking it {duration(taking)}, {size / 1000:.0f} kB"
        report(f"Restoring a snapshot, {engine}", restoring, under=1 / 60, note=note)


if __name__ == "__main__":
    main()
