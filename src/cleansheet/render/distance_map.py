"""A motion graph's pose distance map, as a picture."""

import io
import math

import numpy as np
from matplotlib.figure import Figure

from cleansheet import files
from cleansheet.messages import printable
from cleansheet.synthesis.database import Database
from cleansheet.synthesis.distances import clouds_of, distance_map
from cleansheet.synthesis.graph import MotionGraph
from cleansheet.synthesis.preparing import FPS

_PIXELS = 1400  # The most frames drawn along a side. Of more, every so many are drawn.
_FURTHEST = 0.35  # m, the end of the colour scale
_MOST_NAMES, _MOST_DOTS = 64, 20_000
_DOT = "#ff3b30"


def write_distance_map(source: Database | MotionGraph, path: files.PathLike) -> None:
    """Draw every frame against every other as a PNG. A graph's transitions are dots on it."""
    database = source if isinstance(source, Database) else source.database
    clouds = clouds_of(database)[:: math.ceil(len(database) / _PIXELS)]
    seconds = len(database) / FPS
    figure = Figure(figsize=(12.0, 10.5), dpi=130, layout="constrained")
    axes = figure.subplots()
    image = axes.imshow(
        distance_map(clouds, clouds),
        cmap="YlGnBu",
        vmin=0.0,
        vmax=_FURTHEST * database.size,
        extent=(0.0, seconds, seconds, 0.0),
    )
    figure.colorbar(image, shrink=0.6, extend="max", label="Distance between joints, root mean square (m)")
    title = f"{len(database.names)} clips, {len(database):,} frames"
    if isinstance(source, MotionGraph):
        shown = slice(None, None, math.ceil(len(source.sources) / _MOST_DOTS))
        size = min(2e4 / len(database), 14.0) * 0.4
        axes.scatter(source.targets[shown] / FPS, source.sources[shown] / FPS, size, _DOT, linewidths=0)
        title += f". Red: {len(source.sources):,} transitions among the {source.kept.sum():,} frames kept"
    axes.set(title=title, xlabel="To (s)", ylabel="From", xlim=(0.0, seconds), ylim=(seconds, 0.0))
    if len(database.names) <= _MOST_NAMES:
        edges = database.edges / FPS
        labels = [printable(name[:32].replace("\n", " ")) for name in database.names]
        axes.set_yticks(np.convolve(edges, (0.5, 0.5), "valid"), labels, fontsize=7, parse_math=False)
        axes.hlines(edges, 0.0, seconds, "white", linewidth=0.3)
        axes.vlines(edges, 0.0, seconds, "white", linewidth=0.3)
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png")
    files.write_bytes(path, buffer.getvalue())
