"""One small game, written for each host in `hosts/`, and the same shots to play in it.

A host is run as `HOST keeper.bin SHOTS RESULTS`. Both files are little-endian doubles. A shot is its seed,
its level, whether it is a penalty, and the ball's position and velocity. The goal is at (52.5, 0, 0), facing
-X. The ball lies still for `STILL` frames of 1/60 s, after a `penalty` order if it is one, and then flies for
the rest of `FRAMES`, as `keeper.own_ball.moved` has it. A result is the pose after every `EVERY`th frame (all
translations, then all rotations), and then the outcome: the sum of 1 for a touch, 2 for a catch and 4 for a
goal.
"""

import subprocess

import numpy as np
from keeper.own_ball import FAR_END, RADIUS, at_far_end, kicked, moved

import cleansheet as cs
from cleansheet.motion.kinematics import forward_positions

STILL, FRAMES, EVERY = 30, 210, 15
TOUCH, CATCH, GOAL = 1, 2, 4
PERFECT = -1.0


def shots(count):
    rng, rows = np.random.default_rng(15), []
    for seed in range(count):
        penalty = seed % 5 == 0
        origin = (0.0, RADIUS, 11.0) if penalty else (rng.uniform(-14, 14), RADIUS, rng.uniform(7, 26))
        ball, target = np.array(at_far_end(origin)), at_far_end((*rng.uniform((-3.8, 0.15), (3.8, 2.5)), 0.0))
        flight = np.linalg.norm(ball - target) / rng.uniform(13, 28)
        rows.append(
            (seed, rng.choice([1.0, 1.0, PERFECT, 0.5, 0.8]), penalty, *ball, *kicked(ball, target, flight))
        )
    return np.array(rows)


def in_python(keeper, rows):
    results = []
    for seed, level, penalty, *kick in rows.tolist():
        live = cs.LiveKeeper(
            keeper.replace(level="perfect" if level == PERFECT else level), seed=int(seed), **FAR_END
        )
        if penalty:
            live.order("penalty", after=STILL / 60)
        ball, velocity, outcome, poses = np.array(kick[:3]), np.zeros(3), 0, []
        for number in range(FRAMES):
            if number >= STILL:
                ball, velocity = moved(ball, np.array(kick[3:]) if number == STILL else velocity, 1 / 60)
            frame = live.step(1 / 60, ball, velocity)
            ball, velocity = frame.ball, frame.ball_velocity
            for event in frame.events:
                outcome |= CATCH if event.kind == "catch" else TOUCH
            if 52.73 < ball[0] < 53.5 and abs(ball[2]) < 3.72 and ball[1] < 2.5:
                outcome |= GOAL
            if (number + 1) % EVERY == 0:
                poses += [frame.pose.translations.ravel(), frame.pose.rotations.ravel()]
        results.append(np.concatenate([*poses, [outcome]]))
    return np.array(results)


def in_host(command, folder, rows, scratch, **options):
    rows.tofile(scratch / "shots.bin")
    files = folder / "keeper.bin", scratch / "shots.bin", scratch / "results.bin"
    subprocess.run([*command, *files], check=True, timeout=600, **options)
    return np.fromfile(files[2]).reshape(len(rows), -1)


def joints(results, skeleton):
    """(shots, poses, bones, 3) in the game's space."""
    poses, bones = results[:, :-1].reshape(-1, 7 * len(skeleton)), len(skeleton)
    translations, rotations = (
        poses[:, : 3 * bones].reshape(-1, bones, 3),
        poses[:, 3 * bones :].reshape(-1, bones, 4),
    )
    return forward_positions(skeleton.parents, translations, rotations).reshape(len(results), -1, bones, 3)


def require_agreement(results, expected, skeleton):
    """The same outcome for 995 in 1,000, and on those every joint within 1 mm."""
    same = results[:, -1] == expected[:, -1]
    apart = np.linalg.norm(joints(results, skeleton) - joints(expected, skeleton), axis=-1).max(axis=(1, 2))
    print(f"{same.sum()} of {len(same)} outcomes are the same, with joints within {apart[same].max():.1e} m.")
    assert same.mean() >= 0.995 and apart[same].max() < 0.001
