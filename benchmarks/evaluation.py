"""The speed and the memory of `cleansheet evaluate`.

    python benchmarks/evaluation.py [drill] [scale] [measured] [memory]

Needs a Unix. On a busy machine read the CPU seconds, which are those of every process together.
"""

import sys
import time

from timing import command, report, verdict

from cleansheet.keeper.evaluation import evaluate, suite


def run(*arguments, under=None):
    spent = command("evaluate", *arguments)
    target = verdict(f"{under} s", spent.wall < under) if under else ""
    print(f"evaluate {' '.join(arguments):49} {spent}{target}", flush=True)


def drill():
    evaluate(shots=suite()[::7])
    began = time.process_time()
    evaluate()
    report("The drill of 100 shots, warm", time.process_time() - began, under=3.0)


def scale():
    """Each shot is played only until it is decided."""
    run("--shots", "10000", "--jobs", "2", "--no-quality", under=60)


def measured():
    """Each shot is played until he stands, and its quality is measured."""
    run("--shots", "10000", "--jobs", "2", under=60)


def memory():
    """The peak should hardly grow with the number of shots. Short flights keep the run brief."""
    for shots in ("1000", "100000"):
        run("--shots", shots, "--time", "0.2", "--jobs", "1", "--no-quality", "--json")


if __name__ == "__main__":
    for name in sys.argv[1:] or ("drill", "scale"):
        {"drill": drill, "scale": scale, "measured": measured, "memory": memory}[name]()
