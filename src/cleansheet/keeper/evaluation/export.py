"""Results as JSON and CSV. Both come a line at a time, so that a long run needs no more memory."""

import csv
import io
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from cleansheet.keeper.evaluation import real
from cleansheet.keeper.evaluation.rates import Band, Rate
from cleansheet.keeper.evaluation.results import Evaluation
from cleansheet.keeper.evaluation.shot_files import columns_of
from cleansheet.keeper.evaluation.suites import match_seed

VERSION = 1
_DIGITS = 5


def summary(evaluation: Evaluation) -> dict[str, Any]:
    keeper, bands = evaluation.keeper, evaluation.bands()
    return {
        "engine": keeper.engine,
        "suite": evaluation.suite,
        "shots": evaluation.shots,
        **_band(bands.pop("all")[0]),
        "caught": evaluation.caught,
        "from_clips": evaluation.from_clips,
        "within_bounds": evaluation.within_bounds,
        "out_of_bounds": evaluation.out_of_bounds,
        "outcomes": evaluation.outcomes,
        **{f"by_{name}": {band.name: _band(band) for band in group} for name, group in bands.items()},
        "quality": {
            measure.name: {"worst": _rounded(measure.worst), "shot": measure.shot, "failed": measure.failed}
            for measure in evaluation.measures()
        },
        "technique": {
            name: {"mean": _rounded(found.mean), "shots": found.shots, "real": real.TECHNIQUE.get(name)}
            for name, found in evaluation.technique().items()
        },
        "cost": {name: _rounded(value) for name, value in evaluation.cost().items()},
        "skill": asdict(keeper.skill),
        "offset": keeper.offset,
        "goal": evaluation.goal.size,
        "seed": evaluation.seed,
    }


def rows(evaluations: Sequence[Evaluation]) -> Iterator[dict[str, Any]]:
    """Each shot's result, engine after engine."""
    for evaluation in evaluations:
        names = evaluation.results.dtype.names or ()
        for index, row in enumerate(evaluation.results):
            cells = zip(names, map(_rounded, row.tolist()), strict=True)
            yield {"engine": evaluation.keeper.engine, "shot": index, **dict(cells)}


def json_lines(evaluations: Sequence[Evaluation], extra: Mapping[str, Any] | None = None) -> Iterator[str]:
    """One object: the first engine's summary, every engine's if there are several, and `results`."""
    summaries = [summary(evaluation) for evaluation in evaluations]
    head = {"version": VERSION, **summaries[0], **(extra or {})}
    if len(summaries) > 1:
        head["engines"] = {one["engine"]: one for one in summaries}
    yield json.dumps(head, indent=2, allow_nan=False).removesuffix("\n}") + ',\n  "results": ['
    for index, row in enumerate(rows(evaluations)):
        yield f"{',' if index else ''}\n    {json.dumps(row, allow_nan=False)}"
    yield "\n  ]\n}\n"


def csv_lines(evaluations: Sequence[Evaluation]) -> Iterator[str]:
    """A header, and for each shot its result and its kick. `read_shots` reads it back."""
    yield "\ufeff"  # Without this mark Excel takes UTF-8 for a legacy code page.
    for evaluation in evaluations:
        for index, (row, attempt) in enumerate(zip(rows([evaluation]), evaluation.attempts, strict=True)):
            row |= {"match_seed": match_seed(evaluation.seed, index), **columns_of(attempt)}
            line = io.StringIO()
            if index == 0 and evaluation is evaluations[0]:
                csv.writer(line).writerow(row)
            csv.writer(line).writerow(map(_inert, row.values()))
            yield line.getvalue()


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that starts as a formula does."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _band(band: Band) -> dict[str, Any]:
    return {**_rate(band.rate), "real": band.real and _rate(band.real)}


def _rate(rate: Rate) -> dict[str, Any]:
    interval = [_rounded(end) for end in rate.interval]
    return {**asdict(rate), "save_rate": _rounded(rate.share), "interval": interval}


def _rounded(value: Any) -> Any:
    if not isinstance(value, float):
        return value
    return round(value, _DIGITS) + 0.0 if math.isfinite(value) else None
