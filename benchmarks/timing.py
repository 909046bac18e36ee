"""What the benchmarks share: clocks, and the way that a result is printed.

Times are CPU time, the best of several rounds, so that other work on the machine matters less.
"""

import os
import subprocess
import sys
import time
import timeit
import tracemalloc
from typing import NamedTuple

import numpy as np

_MEGABYTE = 1 << (20 if sys.platform == "darwin" else 10)  # in the units of ru_maxrss


def race(*functions, rounds=7, calls=1):
    """Each function's best seconds a call, warm. They take turns, so that any other load falls on all.

    `calls` in a row make a round: one number, or one for each function.
    """
    counts = np.broadcast_to(calls, len(functions)).tolist()
    for function in functions:
        function()
    times = [
        [
            timeit.timeit(function, timer=time.process_time, number=count) / count
            for function, count in zip(functions, counts, strict=True)
        ]
        for _ in range(rounds)
    ]
    return np.min(times, axis=0).tolist()


def cost(function, *, rounds=3):
    """The best seconds a call, and the most megabytes that a call has allocated at once."""
    (seconds,) = race(function, rounds=rounds)
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


class Process(NamedTuple):
    wall: float
    cpu: float
    """Seconds, of the process and its children together."""
    megabytes: float

    def __str__(self):
        return f"{self.wall:6.2f} s, {self.cpu:6.2f} s of CPU, {self.megabytes:4.0f} MB"


def command(*arguments, **environment):
    """The cost of `cleansheet ARGUMENTS` as a whole process. Needs a Unix."""
    line, began = [sys.executable, "-m", "cleansheet", *map(str, arguments)], time.perf_counter()
    child = subprocess.Popen(line, stdout=subprocess.DEVNULL, env=os.environ | environment)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode:
        sys.exit(f"{' '.join(line)} failed")
    return Process(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _MEGABYTE)


def duration(seconds):
    unit, size = ("s", 1.0) if seconds >= 1.0 else ("ms", 1e-3) if seconds >= 1e-3 else ("µs", 1e-6)
    return f"{seconds / size:.3g} {unit}"


def verdict(target, met):
    return f"  (target {target}: {'met' if met else 'MISSED'})"


def report(work, seconds, *, under=None, note=""):
    target = verdict(duration(under), seconds < under) if under else ""
    print(f"{work:44} {duration(seconds):>9}{note}{target}", flush=True)


def compare(work, ours, peer, theirs, *, target=None):
    goal = verdict(f"{target:g}×", theirs / ours >= target) if target else ""
    report(work, ours, note=f"  {peer} {duration(theirs)}, {theirs / ours:.1f}×{goal}")


def require_same(what, difference, tolerance):
    """A race counts only if both sides give the same answer."""
    if not difference <= tolerance:
        sys.exit(f"{what} differ from the peer's by {difference:.1e}, and {tolerance:g} is allowed.")
    print(f"{what} agree within {difference:.1e}.")
