"""An evaluation's tables as text cells, for the terminal and the report alike. Engines go side by side."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cleansheet.football.goal import Goal
from cleansheet.keeper.evaluation import Evaluation, real
from cleansheet.keeper.evaluation.results import Measure
from cleansheet.keeper.skill import LEVELS
from cleansheet.motion.quality import BOUNDS
from cleansheet.render.goal_map import text_map
from cleansheet.render.measures import with_unit

_TECHNIQUE = {
    "elbow": ("far high catch: straighter elbow's bend", "{:.0f} deg"),
    "ankle": ("  higher ankle", "{:.2f} m"),
    "hips_top": ("  hips at the top", "{:.2f} m"),
    "trunk_roll": ("  roll of the trunk", "{:.0f} deg"),
    "head_roll": ("  roll of the head", "{:.0f} deg"),
    "curl": ("  curl", "{:.0f} deg"),
    "gather": ("  gather", "{:.2f} m"),
    "rise": ("  rise", "{:.2f} s"),
    "loose_rise": ("rise for a loose ball", "{:.2f} s"),
    "needless_fall": ("needless falls", "{:.1%}"),
    "hard_needless_fall": ("  of hard shots", "{:.1%}"),
}


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def headline(evaluation: Evaluation) -> str:
    keeper, goal, skill = evaluation.keeper, evaluation.goal, evaluation.keeper.skill
    level = next((f"level {name}" for name, known in LEVELS.items() if known == skill), None) or (
        f"reaction {skill.reaction:.3g} s, reading {skill.reading:.3g} rad, "
        f"hand error {skill.hand_error:.3g} m, handling {skill.handling:.3g} m/s, "
        f"athleticism {skill.athleticism:.3g}"
    )
    parts = [
        f"Suite {evaluation.suite}" if evaluation.suite else "Your shots",
        level,
        f"offset {keeper.offset:g} m" if keeper.offset else "",
        f"goal {goal.width:g} by {goal.height:g} m" if goal != Goal() else "",
        f"seed {evaluation.seed}",
    ]
    return ", ".join(filter(None, parts))


def totals(evaluations: Sequence[Evaluation]) -> Table:
    first = evaluations[0]
    cells: dict[str, Callable[[Evaluation], object] | None] = {
        "Shots": lambda one: one.shots,
        "On target": lambda one: one.on_target,
        "Saved": lambda one: one.saved,
        "  caught": lambda one: one.caught,
        "  with your clips": (lambda one: one.from_clips) if first.keeper.clips else None,
        "  with built-in saves": _built_in if first.keeper.clips else None,
        "  within all quality bounds": (lambda one: one.within_bounds) if first.measured else None,
        "Goals": lambda one: one.outcomes["goal"],
        "Shots out of a quality bound": (lambda one: one.out_of_bounds) if first.measured else None,
        "Planning a save, ms": lambda one: _figure(one.cost()["plan_ms"]),
        "Playing a shot, ms": lambda one: _figure(one.cost()["shot_ms"]),
    }
    rows = [[name, *(str(cell(one)) for one in evaluations)] for name, cell in cells.items() if cell]
    return Table(["", *_engines(evaluations)], rows)


def rates(evaluations: Sequence[Evaluation]) -> Table:
    groups = [[band for bands in one.bands().values() for band in bands] for one in evaluations]
    known = groups[0][0].real is not None
    rows = [
        [first.name, str(first.rate.on_target), *(str(band.rate) for band in (first, *others))]
        + [str(first.real or "")] * known
        for first, *others in zip(*groups, strict=True)
    ]
    return Table(["Saved (95% interval)", "Shots", *_engines(evaluations), *["Real keepers"] * known], rows)


def quality(evaluations: Sequence[Evaluation]) -> Table:
    rows = [
        [measures[0].name.replace("_", " "), _bound(measures[0].name), *map(_worst, measures)]
        for measures in zip(*(one.measures() for one in evaluations), strict=True)
    ]
    return Table(["Quality, at worst", "Bound", *_engines(evaluations)], rows)


def technique(evaluations: Sequence[Evaluation]) -> Table:
    found, rows = [one.technique() for one in evaluations], []
    for name, (label, shape) in _TECHNIQUE.items():
        ours = [f"{shape.format(one[name].mean)} ({one[name].shots})" if name in one else "" for one in found]
        known = [
            shape.format(table[name]) if name in table else "" for table in (real.TECHNIQUE, real.CAPTURED)
        ]
        rows += [[label, *ours, *known]] * any(ours)
    return Table(["Technique, mean (shots)", *_engines(evaluations), "Real keepers", "Mixamo"], rows)


def plain_text(evaluations: Sequence[Evaluation]) -> list[str]:
    """The lines for a terminal: every table that has rows, then each engine's map of the goal."""
    lines = [headline(evaluations[0])]
    for header, rows in (
        totals(evaluations),
        rates(evaluations),
        quality(evaluations),
        technique(evaluations),
    ):
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
        for name, *cells in ([""], header, ["-" * width for width in widths], *rows) if rows else ():
            lines.append("  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip())
    for one in evaluations:
        lines += ["", *([one.keeper.engine] if len(evaluations) > 1 else []), *text_map(one).split("\n")]
    return lines


def _engines(evaluations: Sequence[Evaluation]) -> list[str]:
    return [one.keeper.engine for one in evaluations]


def _built_in(evaluation: Evaluation) -> int:
    results = evaluation.results
    return int((results["saved"] & (results["clip"] != "") & ~results["from_clips"]).sum())


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def _bound(name: str) -> str:
    if name not in BOUNDS:
        return "no fault"
    low, high = BOUNDS[name]
    if low > 0.0:
        return f"{low:g} to {with_unit(name, high)}"
    return with_unit(name, low or high)


def _worst(measure: Measure) -> str:
    if measure.worst is None:
        return f"{measure.failed} fail" if measure.failed else "none"
    return with_unit(measure.name, measure.worst) + (f" ({measure.failed} fail)" if measure.failed else "")
