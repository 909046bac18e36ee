"""An evaluation as one web page, with no script and nothing to fetch."""

import base64
import io
from collections.abc import Iterator, Mapping, Sequence
from html import escape

import numpy as np

from cleansheet import files
from cleansheet.keeper.evaluation import Evaluation
from cleansheet.keeper.evaluation.rates import Rate
from cleansheet.render import charts, score_tables
from cleansheet.render.measures import with_unit
from cleansheet.render.sheet import contact_sheet

_PICTURED = 4  # worst cases for each engine
_MOMENTS = np.array([-0.3, 0.0, 0.25, 0.9])  # s from the ball's arrival
_LISTED = 5

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c232b; background: #fff; max-width: 900px;
  margin: 2em auto; padding: 0 16px; overflow-wrap: anywhere }
h1 { margin-bottom: 0 } h2 { margin-top: 1.8em; border-bottom: 1px solid #d9dee4 }
p, figcaption { color: #4d5865 } figure { margin: 1em 0 } svg, img { width: 100%; display: block }
.table { overflow-x: auto } table { border-collapse: collapse; margin: 1em 0; min-width: 50% }
th, td { padding: 3px 14px; text-align: right; white-space: pre; font-variant-numeric: tabular-nums }
tr > :first-child { text-align: left } tbody tr:nth-child(odd) { background: #f3f5f7 }
text { font-size: 14px; fill: #1c232b; dominant-baseline: central }
.turf { fill: #7fb277 } .frame { fill: none; stroke: #9aa5b1 } .rule { stroke: #e3e7eb }
.caught { fill: #11875d } .parried { fill: #2a72c8 } .blocked { fill: #8a55c2 } .missed { fill: #b4bcc6 }
.goal { stroke: #d9480f; stroke-width: 2.5 } .ring { fill: none; stroke: #1c232b; stroke-width: 1 }
.s0 { color: #2a72c8 } .s1 { color: #d9480f } .s2 { color: #11875d } .real { color: #6b7684 }
.s0, .s1, .s2, .real { fill: currentColor; stroke: currentColor; stroke-width: 2 } polyline { fill: none }
.real circle { fill: #fff }
"""
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_CREDIT = (
    "Real keepers: 1,941 men's matches of the Wyscout event data (Pappalardo et al., Scientific Data 6:236, "
    "2019, CC BY 4.0). Their open-play rates by height are for shots with the foot."
)
_TECHNIQUE = (
    "Real keepers: 34 far high dives in Monteiro et al. (2022). Mixamo: its two diving saves. A fall is "
    "needless if he was upright and going sideways at under 1.5 m/s when the ball met or passed him. Hard "
    "shots are of 20 to 30 m/s, from 7 to 20 m."
)


def write_report(
    evaluations: Sequence[Evaluation],
    path: files.PathLike,
    *,
    offset_curves: Sequence[Mapping[float, Rate]] = (),
) -> None:
    """`evaluations` are of different engines on the same shots, and `offset_curves` in the same order."""
    page = (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}"><link rel="icon" href="data:,">'
        f"<title>cleansheet: {escape(score_tables.headline(evaluations[0]))}</title><style>{_STYLE}</style>"
        + "\n".join(_sections(evaluations, offset_curves))
        + "</html>\n"
    )
    files.write_bytes(path, page.encode())


def _sections(evaluations: Sequence[Evaluation], curves: Sequence[Mapping[float, Rate]]) -> Iterator[str]:
    first = evaluations[0]
    yield f"<h1>{first.saved:,} of {first.on_target:,} shots on target saved</h1>"
    yield _paragraph(f"The {first.keeper.engine} engine. {score_tables.headline(first)}.")
    yield _table(score_tables.totals(evaluations))
    yield "<h2>Goal map</h2>"
    for one in evaluations:
        yield _figure(charts.goal_chart(one), f"The {one.keeper.engine} engine, as the kicker sees it.")
    yield "<h2>Save rates</h2>"
    yield _figure(charts.rate_chart(evaluations), "Of shots on target, with Wilson's 95% intervals.")
    yield _table(score_tables.rates(evaluations))
    if first.bands()["all"][0].real:
        yield _paragraph(_CREDIT)
    if curves:
        named = {str(one.keeper.engine): curve for one, curve in zip(evaluations, curves, strict=True)}
        count = max(rate.on_target for rate in curves[0].values())
        yield "<h2>Offset curve</h2>"
        yield _figure(
            charts.offset_chart(named),
            f"Each hand is sent this far from its target, in a random direction. {count} shots a point.",
        )
    if first.measured:
        yield "<h2>Quality</h2>" + _table(score_tables.quality(evaluations))
        yield "<h2>Technique</h2>" + _table(score_tables.technique(evaluations)) + _paragraph(_TECHNIQUE)
    yield "<h2>Worst cases</h2>"
    for one in evaluations:
        yield f"<h3>The {escape(one.keeper.engine)} engine</h3>" if len(evaluations) > 1 else ""
        yield from _worst_cases(one)


def _worst_cases(evaluation: Evaluation) -> Iterator[str]:
    results = evaluation.results
    goals = np.flatnonzero(results["on_target"] & ~results["saved"])
    # The softest goal left him the most time for each metre between the ball and a standing keeper's chest.
    reach = 0.5 + np.hypot(results["x"][goals], results["y"][goals] - 1.2)
    softest = goals[np.argsort(reach / results["flight"][goals], kind="stable")[:_LISTED]].tolist()
    cases: dict[int, list[str]] = {index: ["the softest goal"] for index in softest[:1]}
    for measure in sorted(evaluation.measures(), key=lambda measure: -measure.failed):
        if measure.shot is not None and (measure.failed or measure.name == "pop"):
            fault = results["anatomy"][measure.shot]
            if measure.worst is not None:
                value = with_unit(measure.name, measure.worst)
                fault = f"the worst {measure.name.replace('_', ' ')}, {value}"
            cases.setdefault(measure.shot, []).append(fault)
    for place, (index, reasons) in enumerate(cases.items()):
        caption = f"Shot {index}: {'; '.join(reasons)}. {_described(evaluation, index)}"
        yield _figure(_stills(evaluation, index), caption) if place < _PICTURED else _paragraph(caption)
    for index in softest[1:]:
        yield _paragraph(f"Shot {index}: a soft goal. {_described(evaluation, index)}")
    if not cases:
        yield _paragraph("He let nothing in.")


def _described(evaluation: Evaluation, index: int) -> str:
    row = evaluation.results[index]
    end = (
        f"to ({row['x']:.2f}, {row['y']:.2f}) in {row['flight']:.2f} s" if row["flight"] >= 0.0 else "astray"
    )
    kind, save = f" ({row['kind']})" * bool(row["kind"]), f", with {row['clip']}" * bool(row["clip"])
    return f"From {row['distance']:.0f} m at {row['speed']:.0f} m/s {end}{kind}: {row['outcome']}{save}."


def _stills(evaluation: Evaluation, index: int) -> str:
    replay, picture = evaluation.replay(index), io.BytesIO()
    gaps = np.linalg.norm(replay.ball - replay.bodies[:, 0, 4:], axis=1)
    met = replay.contact_time or float(gaps.argmin()) / replay.clip.fps
    contact_sheet(
        replay.clip, character=replay.character, ball=replay.ball, goal=replay.goal, times=met + _MOMENTS
    ).save(picture, "JPEG", quality=80)
    data = base64.b64encode(picture.getvalue()).decode()
    return f'<img alt="Stills of shot {index}" src="data:image/jpeg;base64,{data}">'


def _table(table: score_tables.Table) -> str:
    head = "".join(f"<th>{escape(cell)}</th>" for cell in table.header)
    rows = "".join(
        "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>" for row in table.rows
    )
    return f'<div class="table"><table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div>'


def _figure(markup: str, caption: str) -> str:
    return f"<figure>{markup}<figcaption>{escape(caption)}</figcaption></figure>"


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"
