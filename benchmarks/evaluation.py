"""The speed and the memory of `cleansheet evaluate`.

    python benchmarks/evaluation.py [drill] [scale] [measured] [memory]

Needs a Unix. On a busy machine read the CPU seconds, which are those of every process together.
"""

import os
import subprocess
import sys
import time

from cleansheet.keeper.evaluation import evaluate, suite

MEGABYTE = 1 << (20 if sys.platform == "darwin" else 10)  # in the units of ru_maxrss


def command(*arguments):
    began = time.perf_counter()
    line = [sys.executable, "-m", "cleansheet", "evaluate", *arguments]
    _, status, usage = os.wait4(subprocess.Popen(line, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{' '.join(line)} failed")
    print(
        f"{' '.join(arguments):58} {time.perf_counter() - began:6.1f} s, "
        f"{usage.ru_utime + usage.ru_stime:6.1f} s of CPU, {usage.ru_maxrss / MEGABYTE:4.0f} MB",
        flush=True,
    )


def drill():
    """The target is 3 s."""
    evaluate(shots=suite()[::7])
    began, cpu = time.perf_counter(), time.process_time()
    evaluate()
    wall, cpu = time.perf_counter() - began, time.process_time() - cpu
    print(f"{'The drill, warm':58} {wall:6.1f} s, {cpu:6.1f} s of CPU", flush=True)


def scale():
    """The target is a minute."""
    command("--shots", "10000", "--jobs", "2", "--no-quality")


def measured():
    """The same, with each shot played until he stands and its quality measured."""
    command("--shots", "10000", "--jobs", "2")


def memory():
    """The peak should hardly grow with the number of shots. Short flights keep the run brief."""
    for shots in ("1000", "100000"):
        command("--shots", shots, "--time", "0.2", "--jobs", "1", "--no-quality", "--json")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("drill", "scale"):
        {"drill": drill, "scale": scale, "measured": measured, "memory": memory}[name]()
