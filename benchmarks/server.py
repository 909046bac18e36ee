"""The game's server's rate, load and memory: python benchmarks/server.py [--shots N] [--seconds S]

A second process stands in for the browser, and counts the keeper's poses as they arrive. Memory is read
from /proc, so this needs Linux.
"""

import argparse
import contextlib
import multiprocessing
import os
import time
from itertools import islice
from pathlib import Path

import numpy as np
import viser
import zstandard
from websockets.sync.client import connect

from cleansheet.app.game.modes import MODES
from cleansheet.app.game.run import GamePage
from cleansheet.app.server import HOST, serve, ticks
from cleansheet.keeper.keeper import Keeper


def count_poses(port, poses):
    with connect(
        f"ws://{HOST}:{port}", subprotocols=[f"viser-v{viser.__version__}"], max_size=None, proxy=None
    ) as tab:
        for packet in tab:
            messages = zstandard.decompress(packet[16 : 16 + int.from_bytes(packet[8:16], "little")])
            poses.value += b'cleansheet.pose(...["/keeper/skin"' in messages


@contextlib.contextmanager
def watched(engine, mode):
    with (
        serve("benchmark", port=0) as server,
        contextlib.closing(GamePage(server, Keeper(engine=engine))) as page,
    ):
        context = multiprocessing.get_context("spawn")
        poses = context.Value("q", 0)
        tab = context.Process(target=count_poses, args=(server.get_port(), poses), daemon=True)
        tab.start()
        for _ in ticks():
            page.tick()
            if poses.value > 30:
                break
        page.obey({"do": "mode", "mode": mode})
        yield page, poses
        tab.terminate()


def keep_shooting(page, rng):
    """As soon as the game allows, which makes it hurry him back into position: its hardest work."""
    if not page.game.in_doubt and not page.game.waiting:
        x, y, power, curl = rng.uniform((-3.3, 0.15, 0.0, -1.0), (3.3, 2.2, 1.0, 1.0)).tolist()
        page.obey({"do": "shoot", "x": x, "y": y, "power": power, "curl": curl})
        return True
    return False


def rate(engine, mode, seconds):
    with watched(engine, mode) as (page, poses):
        rng, first, began, cpu = (
            np.random.default_rng(0),
            poses.value,
            time.perf_counter(),
            time.process_time(),
        )
        for _ in islice(ticks(), 60 * seconds):
            keep_shooting(page, rng)
            page.tick()
        elapsed, cpu = time.perf_counter() - began, time.process_time() - cpu
        each = cpu / (60 * seconds)
        print(
            f"{engine:8} {mode:11} {(poses.value - first) / elapsed:5.1f} updates/s, "
            f"{1000 * each:4.1f} ms of CPU each, which at 60 a second is {60 * each:4.0%} of a core"
        )


def memory(shots):
    with watched("warp", "shoot-out") as (page, _):
        rng = np.random.default_rng(0)
        for shot in range(1, shots + 1):
            while not keep_shooting(page, rng):
                page.tick()
            if shot % max(shots // 5, 1) == 0 or shot == 50:
                pages = int(Path("/proc/self/statm").read_text().split()[1])
                print(f"after {shot:5} shots {pages * os.sysconf('SC_PAGESIZE') / 2**20:7.1f} MB", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shots", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=20)
    options = parser.parse_args()
    cases = [*(("warp", mode) for mode in MODES), ("physics", "free-kick")]
    for engine, mode in cases if options.seconds else ():
        rate(engine, mode, options.seconds)
    if options.shots:
        memory(options.shots)


if __name__ == "__main__":
    main()
