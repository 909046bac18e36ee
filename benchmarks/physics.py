"""The simulated keeper's speed, biomechanics and robustness.

    python benchmarks/physics.py [speed] [leaps] [landings] [robustness] [feet] [sending] [plot]

Times are of this thread's CPU, so a busy machine matters little. `plot` redraws the picture in docs/.
"""

import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import mujoco
import numpy as np

import cleansheet as cs
from cleansheet.keeper.evaluation import suite
from cleansheet.keeper.referee import SAVES
from cleansheet.keeper.replay import Replay
from cleansheet.keeper.simulated import trials
from cleansheet.keeper.simulated.disturbance import Disturbance
from cleansheet.motion.mass import GRAVITY
from cleansheet.physics.body import STEP

KEEPER = cs.Keeper(engine="physics")
WEIGHT = KEEPER.repertoire.mass * GRAVITY
FAR_AND_HIGH = [(3.3, y) for y in (1.3, 1.5, 1.75, 2.0, 2.2)]
MISHAPS = {
    "None": (Disturbance(), 0.0),
    "10% lighter": (Disturbance(mass=0.9), 0.0),
    "10% heavier": (Disturbance(mass=1.1), 0.0),
    "Friction less by 0.2": (Disturbance(friction=-0.2), 0.0),
    "Friction more by 0.2": (Disturbance(friction=0.2), 0.0),
    "A shove of 20 N·s": (Disturbance(), 20.0),
}


def speed():
    """Twenty shots with no reset. Targets: a median frame of 2× the bare steps, and none over 5× that.

    The same rally is played four times. The first loads every kernel, and each frame counts at its best of
    the rest, which leaves out the machine's own hiccups.
    """
    frames, steps, saved = zip(*[timed_rally() for _ in range(4)][1:], strict=True)
    best, bare = np.min(frames, axis=0), np.median(np.min(steps, axis=0)) / (60 * STEP)
    median, seconds = np.median(best), len(best) / 60
    print(f"{saved[0]} of 20 saved in {seconds:.0f} s, at {seconds / best.sum():.0f}× real time")
    print(f"Median frame {1e3 * median:.2f} ms, {median / bare:.1f} times the bare steps")
    print(f"Longest frame {1e3 * best.max():.1f} ms, {best.max() / median:.1f} times the median")
    print(f"Longest of any playing {1e3 * np.max(frames):.1f} ms, {np.max(frames) / median:.1f} times")


def timed_rally():
    """The seconds of each frame, those of a bare step from every tenth, and how many he saves."""
    match, frames, steps, saved = cs.Match(KEEPER), [], [], 0
    model, spare = match.engine.sim.model, mujoco.MjData(match.engine.sim.model)
    for attempt in suite("grid", 20, time=1.4):
        match.shoot(attempt.shot)
        while not match.over:
            began = time.thread_time()
            match.step(1 / 60)
            frames.append(time.thread_time() - began)
            if len(frames) % 10 == 0:
                mujoco.mj_copyData(spare, model, match.engine.sim.data)
                began = time.thread_time()
                mujoco.mj_step(model, spare, 10)
                steps.append((time.thread_time() - began) / 10)
        saved += match.outcome in SAVES
    return frames, steps, saved


def trace(shot, seconds=2.6):
    """At every step: the centre of mass, and the force on each foot and on all of him. Then the match."""
    match, rows = cs.Match(KEEPER), []
    sim, step = match.engine.sim, mujoco.mj_step1

    def watched(model, data):
        step(model, data)
        if data is sim.data and data.time > (len(rows) + 0.5) * STEP:
            rows.append([sim.centre.copy(), *sim.foot_forces.copy(), sim.contact_force.copy()])

    match.shoot(shot)
    mujoco.mj_step1 = watched
    try:
        match.step(seconds)
    finally:
        mujoco.mj_step1 = step
    return np.array(rows)[:, 0], np.array(rows)[:, 1:], match


def load(force):
    """In body weights, averaged over a triangle of 30 ms."""
    smooth = [np.convolve(axis, np.array([1, 2, 3, 2, 1]) / 9, "same") for axis in force.T]
    return np.linalg.norm(smooth, axis=0) / WEIGHT


def leaps():
    print("| Target (m) | Take-off | Apex (m) | Far, near foot leave (s) | Near foot's peak | Landing |")
    for x, y in FAR_AND_HIGH:
        centre, forces, match = trace(cs.Shot.at(x, y, time=1.4))
        start, met = match.decision.start, round(match.contact_time / STEP)
        near, far = (np.flatnonzero(forces[:met, side, 1] > 0.05 * WEIGHT)[-1] for side in (0, 1))
        velocity = np.gradient(centre, STEP, axis=0)[near + 1]
        pace, push = np.linalg.norm(velocity), load(forces[:, 0])[far:met].max()
        print(
            f"| {x}, {y} | {pace:.1f} m/s, {np.degrees(np.arcsin(velocity[1] / pace)):.0f}° "
            f"| {centre[:, 1].max():.2f} | {far * STEP - start:.2f}, {near * STEP - start:.2f} "
            f"| {push:.1f} | {load(forces[:, 2])[near:].max():.1f} |"
        )


def landings():
    """The peak ground force of every save of the grid."""
    peaks = np.array([load(trace(a.shot)[1][:, 2]).max() for a in suite("grid", time=1.4)])
    print(f"{(peaks < 9).sum()} of 100 stay under 9 body weights; the hardest is {peaks.max():.1f}")


def robustness():
    """The drill after each mishap, with the saves' learned feedback and without it."""
    open_loop = KEEPER.replace(repertoire=replace(KEEPER.repertoire, policies={}))
    print("| Mishap | Saved | Caught | Fell | Open loop: saved | Caught | Fell |")
    for name, (disturbance, impulse) in MISHAPS.items():
        counts = [count for keeper in (KEEPER, open_loop) for count in drill(keeper, disturbance, impulse)]
        print(f"| {name} |", " | ".join(map(str, counts)), "|", flush=True)


def drill(keeper, disturbance, impulse):
    """How many he saves, catches and falls after. Any shove is 0.1 s into the save, from a random side."""
    counts = np.zeros(3, int)
    for seed, attempt in enumerate(suite("grid")):
        match = cs.Match(keeper)
        disturbance.apply(match.engine.sim, seed=seed)
        match.shoot(attempt.shot)
        if impulse:
            while match.outcome is None and not (match.decision and match.time > match.decision.start + 0.1):
                match.step()
            trials.shove(match.engine.sim, impulse, np.random.default_rng(seed).uniform(0.0, 360.0))
        while match.outcome is None:
            match.step(0.1)
        fell = any(turn.name in ("fall", "roll over") for turn in match.engine.supervisor.history)
        counts += match.outcome in SAVES, match.outcome == "caught", fell
    return counts


def errand(match, to, seconds):
    """The frames after he is told to go `to` a place."""
    match.order("go", to=to)
    return [match.step() for _ in range(round(60 * seconds))]


def feet():
    """His best second in each gait. Then errands, each of which gives way to another at a random moment."""
    for name, start, to in (
        ("Shuffle", (-2, 0, 1), (2, 0, 1)),
        ("Jog", (0, 0, 1), (0, 0, 10)),
        ("Back-pedal", (0, 0, 8), (0, 0, 1)),
    ):
        match = cs.Match(KEEPER)
        match.place_ball((0, 0, 60))
        errand(match, start, 7.0)
        hips = np.array([frame.body[0, 4::2] for frame in errand(match, to, 7.0)])
        print(f"{name}: {np.linalg.norm(hips[60:] - hips[:-60], axis=1).max():.2f} m/s")
    rng, fell, faults = np.random.default_rng(18), 0, Counter()
    for _ in range(200):
        match, (first, second) = cs.Match(KEEPER), rng.uniform((-5, 0, 1), (5, 0, 7), (2, 3))
        frames = errand(match, first, rng.uniform(0.5, 5.0)) + errand(match, second, 8.0)
        fell += any(frame.activity == "fall" for frame in frames)
        faults.update(Replay.of(match, frames, undecided=True).quality().failures)
    print(f"Of 200 pairs of errands he falls in {fell}. Out of bounds: {dict(faults)}")


def sending():
    """How far from its place a throw first lands, and how near to it a roll passes."""
    rng = np.random.default_rng(18)
    for order in ("throw", "roll"):
        misses, faults = [], Counter()
        for distance, bearing in rng.uniform((9.0, -1.3), (20.0, 1.3), (50, 2)):
            match, to = cs.Match(KEEPER), (distance * np.sin(bearing), 0.11, 1.0 + distance * np.cos(bearing))
            cs.record(match, cs.Shot.at(0.1, 1.2, speed=19, origin=(0, 0.11, 18)))
            match.order(order, to=to)
            frames = [match.step() for _ in range(600)]
            lands = next(
                event.position for frame in frames for event in frame.events if event.kind == "bounce"
            )
            path = [lands] if order == "throw" else [frame.ball for frame in frames]
            misses.append(np.linalg.norm(np.subtract(path, to), axis=1).min())
            faults.update(Replay.of(match, frames, undecided=True).quality().failures)
        print(f"{order}: median {np.median(misses):.2f} m, worst {max(misses):.2f}. Faults: {dict(faults)}")


def plot():
    from matplotlib.figure import Figure

    centre, forces, match = trace(cs.Shot.at(3.3, 1.3, time=1.4), 2.1)
    clock = (np.arange(len(centre)) + 1) * STEP - match.decision.start
    figure = Figure((8.0, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.fill_between(clock, load(forces[:, 2]), color="0.85", label="Whole body")
    for side, name in ((1, "Far foot"), (0, "Near foot")):
        axes.plot(
            clock,
            load(forces[:, side]),
            label=name,
        )
    axes.axvline(match.contact_time - match.decision.start, color="0.3", linestyle=":", label="Catch")
    axes.set(xlabel="Seconds from the first movement", ylabel="Ground force (body weights)", ylim=(0, None))
    axes.legend(frameon=False, loc="upper left")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(Path(__file__).parents[1] / "docs" / "images" / "ground_forces.png", dpi=100)


if __name__ == "__main__":
    for name in sys.argv[1:] or ("speed", "leaps"):
        {run.__name__: run for run in (speed, leaps, landings, robustness, feet, sending, plot)}[name]()
