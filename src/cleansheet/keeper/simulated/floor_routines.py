"""The stored routines that get him off the ground, and the search that makes them again."""

import io
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib import resources

import numpy as np

from cleansheet import files
from cleansheet.control.routine import Routine
from cleansheet.keeper.bake.poses import CURLED, LYING, LYING_ARMS
from cleansheet.keeper.bake.script import pose
from cleansheet.keeper.repertoire import Repertoire
from cleansheet.keeper.simulated import floor_poses, trials
from cleansheet.keeper.simulated.floor_search import FloorSearch
from cleansheet.physics import joints
from cleansheet.physics.body import Body
from cleansheet.physics.optimiser import Search
from cleansheet.physics.simulation import Simulation

VERSION = 1
FILE = "floor_routines.npz"

# Each stage: its first and last key, its rounds, the first and last spread, and how many starts it tries.
_Stage = tuple[int, int, int, float, float, int]
_GET_UP: tuple[_Stage, ...] = (
    (0, 4, 6, 0.12, 0.07, 2),
    (0, 4, 10, 0.09, 0.04, 8),
    (5, 8, 28, 0.16, 0.04, 1),
    (5, 8, 10, 0.06, 0.02, 8),
)
_ROLL: tuple[_Stage, ...] = ((0, 3, 12, 0.2, 0.08, 1), (0, 3, 8, 0.12, 0.05, 4))
_LANDINGS = (
    *(("dive_mid", 0.0), ("dive_long_high", 0.0), ("dive_long_top", -0.15)),
    *(("collapse_near", 0.15), ("dive_far_high", 0.1), ("dive_top", 0.0)),
)
_ROLLS = {"roll_from_back": (180.0, 165.0, 195.0, 180.0), "roll_from_front": (0.0, 15.0, -15.0, 0.0)}


SETTLE = Routine(np.array([0.45, 0.6]), np.tile(joints.angles(LYING), (2, 1)))
"""From any pose on his left side into one from which he can get up."""
BRACE = Routine(np.array([0.14]), joints.angles(pose(CURLED, LYING_ARMS))[None])
"""A dive leaves his arms at his chest. Before a get-up he puts them out, to have an elbow to rise on."""


def routine_name(script: str, *, holding: bool) -> str:
    return f"{script}_holding" if holding else script


@cache
def built_in_routines() -> Mapping[str, Routine]:
    """By `routine_name`."""
    with (resources.files(__package__) / FILE).open("rb") as file, np.load(file) as arrays:
        names = [key.removesuffix(".times") for key in arrays if key.endswith(".times")]
        return {name: Routine(arrays[f"{name}.times"], arrays[f"{name}.keys"]) for name in names}


def write_routines(routines: Mapping[str, Routine], path: files.PathLike) -> None:
    buffer, arrays = io.BytesIO(), {"version": np.array(VERSION)}
    for name, routine in routines.items():
        arrays |= {f"{name}.times": routine.times, f"{name}.keys": routine.keys}
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    files.write_bytes(path, buffer.getvalue())


def find_routine(
    body: Body,
    repertoire: Repertoire,
    script: str,
    *,
    holding: bool,
    like: Routine | None = None,
    seed: int = 0,
    report: Callable[[Mapping[str, float]], None] = lambda costs: None,
) -> Routine:
    """Optimise one of `floor_poses.SCRIPTS`. `report` is told the mean costs after each stage.

    A search that starts from a routine that is `like` it needs only the stages with every start.
    """
    rng = np.random.default_rng(seed)
    search = FloorSearch(body, floor_poses.SCRIPTS[script](holding=holding))
    starts = list(_starts(body, repertoire, script, holding, rng))
    changes = np.zeros_like(search.angles) if like is None else search.changes_to(like)
    for first, last, rounds, wide, narrow, count in _ROLL if script in _ROLLS else _GET_UP:
        if like is not None and count < len(starts):
            continue
        plan = Search(rounds=rounds, spread=(wide, narrow))
        changes = search.improve(changes, starts[:count], (first, last), plan, rng)
        terms = [search.terms(start, changes[None], last) for start in starts]
        report({name: float(np.mean([np.square(t[name]).sum() for t in terms])) for name in terms[0]})
    return search.routine(changes)


def _starts(
    body: Body, repertoire: Repertoire, script: str, holding: bool, rng: np.random.Generator
) -> Iterator[Simulation]:
    if script in _ROLLS:
        return (trials.sprawled(body, rng, roll=roll, holding=holding) for roll in _ROLLS[script])
    saves = {save.name: save for save in repertoire.saves}
    landed = [trials.after_save(body, saves[name], holding=holding, grip=grip) for name, grip in _LANDINGS]
    for roll in (80.0, 95.0):
        landed.append(trials.sprawled(body, rng, roll=roll, holding=holding, heading=0.5 * np.pi))
        landed[-1].step(SETTLE.targets(landed[-1]))
    for sim in landed:
        sim.step(BRACE.targets(sim))
    return iter(landed)
