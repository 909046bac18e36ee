"""An evaluation's charts, as inline SVG for the report's style sheet."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np

from cleansheet.football.goal import POST_RADIUS
from cleansheet.keeper.evaluation import Evaluation
from cleansheet.keeper.evaluation.rates import Rate
from cleansheet.render.goal_map import filled_in, tally

_WIDTH = 900  # Charts are drawn this wide, and scaled to the page.
_MOST_MARKS = 1500  # With more shots than this they would hide each other, and cells show the rate.
_MARGIN = 0.45  # m shown around the frame
_ROW = 13  # units between the intervals of one band
_PERCENTS = range(0, 101, 20)


def goal_chart(evaluation: Evaluation) -> str:
    """The goal as the kicker sees it."""
    goal, results = evaluation.goal, evaluation.results
    scale = _WIDTH / max(goal.width + 2.0 * _MARGIN, 2.4 * goal.height)
    middle, ground = 0.5 * _WIDTH, (goal.height + _MARGIN) * scale
    left, top, post = middle - 0.5 * goal.width * scale, _MARGIN * scale, POST_RADIUS * scale
    parts = [f'<rect class="turf" y="{ground:.0f}" width="{_WIDTH}" height="10"/>']
    parts.append(
        f'<path class="frame" stroke-width="{2 * post:.1f}" '
        f'd="M{left - post:.1f} {ground:.1f}V{top - post:.1f}H{_WIDTH - left + post:.1f}V{ground:.1f}"/>'
    )
    if evaluation.shots > _MOST_MARKS:
        shots, saves = tally(evaluation, results["on_target"]), tally(evaluation, results["saved"])
        high, wide = np.divide((goal.height, goal.width), shots.shape) * scale
        for row, column in np.argwhere(shots):
            rate = Rate(shots[row, column], saves[row, column])
            x, y = left + column * wide, top + row * high
            parts.append(
                f'<g><title>{rate.on_target} shots: {rate}</title><rect class="caught" x="{x:.1f}" '
                f'y="{y:.1f}" width="{wide - 1:.1f}" height="{high - 1:.1f}" '
                f'opacity="{0.04 + 0.6 * rate.share:.2f}"/>'
                f"{_text(x + 0.5 * wide, y + 0.5 * high, f'{rate.share:.0%}')}</g>"
            )
        return _svg(ground + 10, "The share saved in each part of the goal", parts)

    size, filled = float(np.clip(90.0 / np.sqrt(evaluation.shots), 3.5, 9.0)), filled_in(evaluation)
    for index in np.flatnonzero(np.isfinite(results["x"])):
        row = results[index]
        x = float(np.clip(middle + row["x"] * scale, size, _WIDTH - size))
        tip = f"Shot {index}: {row['outcome']}. {row['kind']} {row['speed']:.0f} m/s. {row['clip']}"
        outcome = row["outcome"] if row["saved"] or row["outcome"] == "goal" else "missed"
        parts.append(_mark(outcome, x, max(ground - row["y"] * scale, size), size, filled[index], tip))
    key = ["caught", "parried", "blocked", "goal", *["missed"] * (evaluation.on_target < evaluation.shots)]
    for place, name in enumerate([*key, *["built-in save"] * bool(filled.any())]):
        x, known = 20 + 110 * place, name in key
        parts += [_mark(name if known else "missed", x, ground + 30, 6, not known, name)]
        parts += [_text(x + 14, ground + 30, name, "start")]
    return _svg(ground + 45, "Where each shot arrived, and its outcome", parts)


def rate_chart(evaluations: Sequence[Evaluation]) -> str:
    """Each band's rate and interval for each engine, above that of real keepers."""
    left, right, y, parts = 150.0, _WIDTH - 30.0, 30.0, []
    groups = [one.bands() for one in evaluations]
    for name in groups[0]:
        for bands in zip(*(group[name] for group in groups), strict=True):
            series = {f"s{index}": band.rate for index, band in enumerate(bands)}
            series |= {"real": bands[0].real} if bands[0].real else {}
            parts.append(_text(left - 14, y + 0.5 * _ROW * (len(series) - 1), bands[0].name[:20], "end"))
            for style, rate in series.items():
                if rate.on_target:
                    low, share, high = left + (right - left) * np.insert(rate.interval, 1, rate.share)
                    parts.append(
                        f'<g class="{style}"><title>{rate}</title><path d="M{low:.1f} {y}H{high:.1f}"/>'
                        f'<circle cx="{share:.1f}" cy="{y}" r="4"/></g>'
                    )
                y += _ROW
            y += 10
        y += 12
    ticks = {left + (right - left) * percent / 100: percent for percent in _PERCENTS}
    rules = [f'<path class="rule" d="M{x} 20V{y - 20}"/>{_text(x, 8, f"{n}%")}' for x, n in ticks.items()]
    names = {f"s{index}": one.keeper.engine for index, one in enumerate(evaluations)}
    legend = _legend(names | ({"real": "real keepers"} if groups[0]["all"][0].real else {}), left, y)
    return _svg(y + 15, "Save rates with 95% intervals", [*rules, *parts, legend])


def offset_chart(curves: Mapping[str, Mapping[float, Rate]]) -> str:
    """The save rate against the offset, for each named engine."""
    left, right, top, bottom = 60.0, _WIDTH - 30.0, 15.0, 275.0
    offsets = sorted({offset for curve in curves.values() for offset in curve})
    across = {offset: left + (right - left) * offset / (offsets[-1] or 1.0) for offset in offsets}
    parts = [_text(x, bottom + 16, f"{offset:g} m") for offset, x in across.items()]
    for percent in _PERCENTS:
        y = bottom + (top - bottom) * percent / 100
        parts += [f'<path class="rule" d="M{left} {y}H{right}"/>', _text(left - 10, y, f"{percent}%", "end")]
    for index, curve in enumerate(curves.values()):
        line, marks = [], []
        for offset, rate in sorted(curve.items()):
            if rate.on_target:
                low, y, high = bottom + (top - bottom) * np.insert(rate.interval, 1, rate.share)
                line.append(f"{across[offset]:.1f},{y:.1f}")
                marks.append(
                    f'<path d="M{across[offset]:.1f} {low:.1f}V{high:.1f}"/>'
                    f'<circle cx="{across[offset]:.1f}" cy="{y:.1f}" r="4"><title>{rate}</title></circle>'
                )
        parts.append(f'<g class="s{index}"><polyline points="{" ".join(line)}"/>{"".join(marks)}</g>')
    legend = _legend({f"s{index}": name for index, name in enumerate(curves)}, left, bottom + 45)
    return _svg(bottom + 60, "The save rate against the hands' offset", [*parts, legend])


def _mark(outcome: str, x: float, y: float, size: float, ringed: bool, tip: str) -> str:
    """Outcomes differ in shape as well as in colour."""
    r = round(size, 1)
    shape = {
        "parried": f'<path d="M0 {-r}L{r} 0L0 {r}L{-r} 0Z"/>',
        "blocked": f'<path transform="scale(.8)" d="M{-r} {-r}H{r}V{r}H{-r}Z"/>',
        "goal": f'<path transform="scale(.8)" d="M{-r} {-r}L{r} {r}M{-r} {r}L{r} {-r}"/>',
    }.get(outcome, f'<circle r="{0.9 * r:.1f}"/>')
    ring = f'<circle class="ring" r="{r + 3}"/>' if ringed else ""
    place = f'transform="translate({x:.1f} {y:.1f})"'
    return f'<g class="{outcome}" {place}><title>{escape(tip)}</title>{shape}{ring}</g>'


def _legend(names: Mapping[str, str], x: float, y: float) -> str:
    return "".join(
        f'<g class="{style}"><circle cx="{x + 120 * place}" cy="{y}" r="5"/></g>'
        + _text(x + 120 * place + 12, y, name, "start")
        for place, (style, name) in enumerate(names.items())
    )


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _svg(height: float, label: str, parts: Sequence[str]) -> str:
    box = f"0 0 {_WIDTH} {height:.0f}"
    return f'<svg role="img" aria-label="{escape(label)}" viewBox="{box}">{"".join(parts)}</svg>'
