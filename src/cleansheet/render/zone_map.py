"""The goal's zones, as a picture and as text."""

import io
import string

import numpy as np

from cleansheet.keeper.coverage import Coverage

_MARKS = string.ascii_uppercase + string.digits


def zone_text(zones: Coverage) -> str:
    """A letter for each of the user's saves, a dot for a built-in one, and a blank where none reaches."""
    own = [index for index, mine in enumerate(zones.from_clips) if mine and (zones.saves == index).any()]
    marks = np.full(len(zones.names), ".")
    marks[own] = [_MARKS[place % len(_MARKS)] for place in range(len(own))]
    cells = np.where(zones.reached, marks[zones.saves], " ")
    shares = zones.shares()
    return "\n".join(
        [
            "+" + "-" * len(zones.x) + "+",
            *("|" + "".join(row) + "|" for row in cells[::-2]),
            f"As the kicker sees it. Yours {shares['yours']:.0%}, built in (.) {shares['built_in']:.0%}, "
            f"out of reach {shares['out_of_reach']:.0%}.",
            *(f"{marks[index]}  {zones.names[index]}" for index in own),
        ]
    )


def zone_picture(zones: Coverage) -> bytes:
    """A PNG. Among the user's saves the built-in ones are grey, and what is out of reach is white."""
    from matplotlib import colormaps
    from matplotlib.figure import Figure

    colours = np.array(colormaps["tab20"](np.arange(len(zones.names)) % 20))
    if any(zones.from_clips):
        filled = ~np.array(zones.from_clips)
        colours[filled, :3] = 0.72 + 0.05 * (np.arange(filled.sum()) % 4)[:, None]
    cells = np.where(zones.reached[..., None], colours[zones.saves], 1.0)
    half, height = zones.x[-1] + 0.5 * (zones.x[1] - zones.x[0]), zones.y[-1] + zones.y[0]
    figure = Figure(figsize=(12.0, 4.7), layout="constrained")
    axes = figure.subplots()
    axes.imshow(cells, origin="lower", extent=(-half, half, 0.0, height))
    x, y = np.meshgrid(zones.x, zones.y)
    for index, name in enumerate(zones.names):
        inside = (zones.saves == index) & zones.reached
        central = inside[:, len(zones.x) // 2].any()
        for part in [inside] if central else [inside & (x < 0.0), inside & (x > 0.0)]:
            if part.sum() > 2:
                label = name.replace("_", " ").replace(" ", "\n", 1)
                middle = float(x[part].mean()), float(y[part].mean())
                axes.text(*middle, label, ha="center", va="center", fontsize=7, parse_math=False)
    axes.set(xlabel="x (m), as the kicker sees it", ylabel="y (m)")
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=100)
    return buffer.getvalue()
