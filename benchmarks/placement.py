"""How much the player's choices matter against `pro`: python benchmarks/placement.py [--plays N]

A script plays each mode with plain clicks, to either side in turn, and follows up no rebound.
"""

import argparse

from cleansheet.app.game.kick import Aim
from cleansheet.app.game.modes import MODES
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.match import Match
from cleansheet.keeper.replay import FPS

TARGETS = {"middle": (0.0, 1.2), "half way": (1.8, 1.0), "low corner": (3.2, 0.3), "top corner": (3.2, 2.0)}
SHOOTS_FROM = 14.0  # m from the goal line at which the dribbler is told to shoot
DELAYS = (0.2, 0.4, 0.6, 0.8)  # s from the ring's appearing to a click on it


def scores(keeper, mode, seed, target, delay):
    play, seen = MODES[mode](Match(keeper, seed=seed), seed=seed), 0
    for _ in range(2 * round(FPS) * bool(play.wall)):  # He walks to his side of the wall.
        play.step(1 / FPS)
    aim = Aim(target[0] * (-1) ** seed, target[1])
    play.start(aim)
    while play.result is None:
        if play.control == "dribble" and play.spot[2] < SHOOTS_FROM:
            play.aim = aim
        seen += play.mark is not None
        if seen == round(delay * FPS):
            play.dive(*play.mark[:2])
        play.step(1 / FPS)
    return play.result == "goal"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plays", type=int, default=100)
    seeds, keeper = range(parser.parse_args().plays), Keeper(level="pro")
    for mode in MODES:
        cases = {name: (target, -1.0) for name, target in TARGETS.items()}
        if mode == "keeper":
            cases = {f"{delay} s": ((0.0, 0.0), delay) for delay in DELAYS}
        goals = {
            name: sum(scores(keeper, mode, seed, *case) for seed in seeds) for name, case in cases.items()
        }
        print(
            f"{mode:11} goals:",
            ", ".join(f"{name} {count / len(seeds):.0%}" for name, count in goals.items()),
        )


if __name__ == "__main__":
    main()
