"""The thesis's figures, redrawn from this keeper's saves: python examples/07_thesis_figures.py [FILE.png]"""

import sys

import numpy as np
from matplotlib.figure import Figure

import cleansheet as cs
from cleansheet.keeper.coverage import coverage
from cleansheet.keeper.evaluation import offset_curve, suite
from cleansheet.motion import body, contacts, humanoid

TARGETS = [(2.6, 0.6), (2.6, 1.3), (2.6, 2.0)]
COLOURS = ["tab:blue", "tab:green", "tab:red"]
SHOTS = 30  # random targets for each offset; None is the whole grid of 100

keeper = cs.Keeper()
replays = [cs.record(cs.Match(keeper), cs.Shot.at(x, y)) for x, y in TARGETS]


def zones(axes):
    found = coverage(keeper, columns=96, rows=32)
    hues = found.saves * 0.618 % 1.0  # Steps of the golden ratio keep any number of colours apart.
    axes.pcolormesh(found.x, found.y, hues, cmap="hsv", vmin=0.0, vmax=1.0, alpha=0.4)
    for index in np.unique(found.saves):
        rows, columns = np.nonzero((found.saves == index) & (found.x * (-1) ** index > -0.3))
        if len(rows):
            place, name = (found.x[columns].mean(), found.y[rows].mean()), found.names[index]
            axes.text(*place, name.replace("_", "\n"), ha="center", va="center", fontsize=8)
    axes.set(title="The save for each part of the goal (figure 6.2)", aspect="equal", xlabel="m", ylabel="m")


def root_curve(axes, axis):
    for replay, target, colour in zip(replays, TARGETS, COLOURS, strict=True):
        save = next(save for save in keeper.repertoire.saves if save.name == replay.decision.clip)
        before = save.clip.world_positions()[:, humanoid.HIPS, axis]
        after = replay.bodies[:, humanoid.HIPS, 4 + axis]
        axes.plot(np.arange(len(before)) / save.clip.fps - save.contact_time, before, ":", color=colour)
        times = np.arange(len(after)) / replay.clip.fps - replay.contact_time
        axes.plot(times, after, color=colour, label=f"{target}: {save.name}")
    axes.set(title=f"Root {'xy'[axis]}, before (dotted) and after (figure 6.6)", xlim=(-1.1, 0.6))
    axes.set(xlabel="s from the ball's arrival", ylabel="m")
    axes.legend(frameon=False)


def take_off(replay):
    """The last frame before the ball in which he touches the ground."""
    gaps = contacts.clearance(
        replay.bodies[: round(replay.contact_time * replay.clip.fps)], keeper.build.shape
    )
    return np.flatnonzero(gaps < 0.012)[-1]


def launch_angles(axes):
    for replay, target, colour in zip(replays, TARGETS, COLOURS, strict=True):
        frame = take_off(replay)
        joints = replay.bodies[frame, :, 4:6]
        for joint, parent in enumerate(humanoid.PARENTS[1 : len(joints)], 1):
            axes.plot(*joints[[parent, joint]].T, color=colour, linewidth=2, alpha=0.7)
        now, then = body.all_centres(replay.bodies[frame : frame + 2], keeper.build.masses)[:, :2]
        across, up = (then - now) * replay.clip.fps
        axes.arrow(*now, 0.2 * across, 0.2 * up, color=colour, width=0.012)
        label = f"{np.hypot(across, up):.1f} m/s at {np.degrees(np.arctan2(up, across)):.0f}°"
        axes.plot(*target, "o", color=colour, markersize=12, label=label)
    axes.set(title="Launch angles (figure 6.7)", aspect="equal", xlim=(-1.2, 3), ylim=(0, 2.44))
    axes.legend(frameon=False, loc="upper left")


def foot_placement(axes):
    for (_, y), colour in zip(TARGETS, COLOURS, strict=True):
        xs = np.linspace(2.0, 3.3, 6)
        saves = [cs.record(cs.Match(keeper), cs.Shot.at(x, y)) for x in xs]
        toes = [save.bodies[take_off(save), humanoid.TOE[0], 4] for save in saves]
        axes.plot(xs, toes, ".-", color=colour, label=f"{y} m high")
    axes.set(title="The ball-side foot at take-off (figure 6.8)", xlabel="Target x, m", ylabel="Toe x, m")
    axes.legend(frameon=False)


def offsets(axes):
    for engine in ("warp", "thesis"):
        curve = offset_curve(keeper.replace(engine=engine), suite("grid", SHOTS))
        axes.plot(list(curve), [100 * rate.share for rate in curve.values()], "o-", label=engine)
        axes.fill_between(
            list(curve), *100 * np.transpose([rate.interval for rate in curve.values()]), alpha=0.15
        )
    axes.set(title="Saves against the hands' offset (figure 7.1)", xlabel="m", ylabel="% saved")
    axes.set_ylim(0, 105)
    axes.legend(frameon=False)


figure = Figure(figsize=(12, 15), layout="constrained")
panels = figure.subplot_mosaic("ZZ;XY;LF;OO", height_ratios=(1.3, 1, 1.1, 0.8))
zones(panels["Z"])
root_curve(panels["X"], 0)
root_curve(panels["Y"], 1)
launch_angles(panels["L"])
foot_placement(panels["F"])
offsets(panels["O"])
path = sys.argv[1] if len(sys.argv) > 1 else "thesis_figures.png"
figure.savefig(path, dpi=90)
print(f"Wrote {path}.")
