"""The matching search beside SciPy's k-d tree and a NumPy product, on one core: python benchmarks/matching.py

Queries are what a player causes: the pose of a frame that is not in the database, and the future that the
steering spring makes of a random speed and direction.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import time

import numpy as np
from recorded import enlarged, subject_16
from scipy.spatial import cKDTree
from timing import compare, race, report, require_same

from cleansheet.synthesis import Database, Matcher, Weights
from cleansheet.synthesis.features import POSE, features_of, future_features, scales_of
from cleansheet.synthesis.search import build_index, nearest
from cleansheet.synthesis.steering import steer

FRAMES, PARTS, QUERIES = 500_000, 10, 400
BATCHED = "cKDTree, turned and batched"


def each(search, queries):
    return lambda: [search(query) for query in queries]


def steered(database):
    random, queries = np.random.default_rng(0), features_of(database)
    frames = random.choice(np.flatnonzero(database.on_foot), QUERIES)
    for frame in frames:
        spring = np.array([[database.speeds[frame], 0.0, 0.0], [0.0, 0.0, 0.0]])
        speed, heading = random.uniform(0.5, 4.0), random.normal(0.0, 0.8)
        steps = steer(spring, 0.0, (speed * np.sin(heading), 0.0, speed * np.cos(heading)), 1 / 60)
        queries[frame, POSE:] = future_features(steps)
    return queries[frames]


def main():
    clips = subject_16()
    features = np.concatenate([features_of(enlarged(clips, FRAMES // PARTS, seed=n)) for n in range(PARTS)])
    scales = scales_of(features, Weights())
    features *= scales
    start = time.process_time()
    index = build_index(features, np.arange(len(features)))
    print(f"{len(features):,} frames, indexed in {time.process_time() - start:.1f} s")
    trees = {size: cKDTree(features, leafsize=size) for size in (16, 64)}
    turned = cKDTree(features @ index.axes.T)
    singles = features.astype(np.float32)
    squares = np.square(singles).sum(axis=1)

    def product(query):
        row = (squares - singles @ (2.0 * query).astype(np.float32)).argmin()
        return np.square(features[row] - query).sum()

    unseen = enlarged(clips, 20_000, seed=PARTS)
    kinds = {"steered": steered(unseen), "unseen": features_of(unseen)[:: len(unseen) // QUERIES]}
    for kind, queries in kinds.items():
        queries = queries * scales
        peers = {
            f"cKDTree, leaves of {size}": each(lambda query, tree=tree: tree.query(query)[0] ** 2, queries)
            for size, tree in trees.items()
        }
        peers["NumPy product"] = each(product, queries[:40])
        # The tree at its very best: on our principal axes, and with no call from Python for each query.
        peers[BATCHED] = lambda rows=queries @ index.axes.T: turned.query(rows)[0] ** 2
        search = each(lambda query: nearest(index, query)[1], queries)
        costs, found = np.array(search()), [np.array(peer()) for peer in peers.values()]
        gap = max((np.abs(costs[: len(other)] - other) / (1.0 + other)).max() for other in found)
        require_same(f"The costs of {kind} queries", gap, 1e-4)
        ours, *others = np.divide(race(search, *peers.values(), rounds=3), [len(costs), *map(len, found)])
        times = dict(zip(peers, others, strict=True))
        best = min((name for name in times if name != BATCHED), key=times.get)
        for name, seconds in times.items():
            compare(f"Matching search, {kind}", ours, name, seconds, target=4 if name == best else None)

    matcher = Matcher(Database.of(clips))
    headings = np.repeat(np.random.default_rng(0).uniform(-3.0, 3.0, 10), 120)
    steps = each(lambda heading: matcher.step(1 / 60, (2 * np.sin(heading), 2 * np.cos(heading))), headings)
    report("Matcher.step on subject 16", race(steps, rounds=3)[0] / len(headings))


if __name__ == "__main__":
    main()
