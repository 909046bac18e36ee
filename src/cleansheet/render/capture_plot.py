"""A plot of a solved capture: residuals, gaps and repairs."""

import io
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from cleansheet import files
from cleansheet.capture.solution import Solution
from cleansheet.motion.contacts import runs
from cleansheet.render.output_paths import check_export

_SUFFIXES = (".png", ".svg", ".pdf")
_GAP, _RELABELLED, _RESIDUAL = "#e69f00", "#c2185b", "#1f5fa8"
_TOP = 5.0  # cm or degrees, the darkest shade


def check_plot(path: files.PathLike) -> None:
    """Refuse now a path that `write_plot` could not write."""
    check_export(path, suffixes=_SUFFIXES)


def write_plot(solution: Solution, path: files.PathLike, *, title: str = "") -> None:
    """The mean and the worst residual over time, above a row for each point or sensor."""
    check_plot(path)
    unit, factor = ("degrees", np.degrees(1.0)) if solution.kind == "sensors" else ("cm", 100.0)
    residuals, clip = np.ma.masked_invalid(factor * solution.residuals), solution.clip
    count, end = len(solution.names), len(clip) / clip.fps
    figure = Figure(figsize=(12.0, 3.2 + 0.16 * count), dpi=100, layout="constrained")
    curve, rows = figure.subplots(2, sharex=True, height_ratios=(2.0, 0.6 + 0.16 * count))
    curve.plot(clip.times, residuals.max(axis=1), color="0.65", linewidth=0.8, label="worst")
    curve.plot(clip.times, residuals.mean(axis=1), color=_RESIDUAL, label="mean")
    curve.set(ylabel=f"Residual ({unit})", ylim=(0.0, None))
    curve.set_title(
        f"{title or clip.name or 'Capture'}: mean residual {factor * solution.mean_residual:.2f} {unit}, "
        f"{solution.gaps.mean():.1%} filled, {solution.relabelled.mean():.1%} relabelled",
        parse_math=False,
    )
    shades = rows.imshow(
        residuals.T,
        "Blues",
        vmin=0.0,
        vmax=_TOP,
        aspect="auto",
        interpolation="nearest",
        extent=(0, end, count, 0),
    )
    for flags, colour, height in ((solution.gaps, _GAP, 0.9), (solution.relabelled, _RELABELLED, 0.5)):
        for row, column in enumerate(flags.T):
            spans = [(start / clip.fps, (stop - start) / clip.fps) for start, stop in runs(column)]
            rows.broken_barh(spans, (row + 0.5 - 0.5 * height, height), color=colour, linewidth=0.4)
    rows.set_yticks(np.arange(count) + 0.5, solution.names, fontsize=8, parse_math=False)
    rows.set(xlabel="Time (s)", xlim=(0.0, end), ylim=(count, 0))
    figure.colorbar(shades, ax=rows, label=f"Residual ({unit})", extend="max", pad=0.01, aspect=40)
    repairs = [Patch(color=_GAP, label="gap, filled"), Patch(color=_RELABELLED, label="relabelled")]
    figure.legend(handles=[*curve.lines, *repairs], loc="outside lower center", ncols=4, frameon=False)
    buffer = io.BytesIO()
    figure.savefig(buffer, format=Path(path).suffix[1:].lower())
    files.write_bytes(path, buffer.getvalue())
