"""The goal's zones, as a picture and as text."""

import colorsys
import io
import re
import string

import numpy as np
from numpy.typing import NDArray

from cleansheet.keeper.coverage import Coverage

Legend = list[tuple[str, tuple[int, int, int]]]
"""Names, and their colours in sRGB."""

_MARKS = string.ascii_uppercase + string.digits
_HEIGHT = re.compile("_(top|high|mid|low|near|side|head|chest|waist)$")
_IN_REACH = 0.02  # m
_CELL = 12  # pixels
_OPACITY = 150
_BORDER, _HATCH, _FILLED_IN = (255, 255, 255, 230), (0, 0, 0, 120), (170, 170, 170)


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


def zone_image(zones: Coverage) -> tuple[NDArray[np.uint8], Legend]:
    """RGBA of the goal from the ground up, and its key.

    A built-in save has one colour at all its heights, and among the user's saves all of them are grey. It is
    hatched where only one hand reaches, and clear where none does.
    """
    filled = "built in" if any(zones.from_clips) else ""
    kinds = [
        f"{name} (yours)" if own else filled or _HEIGHT.sub("", name).replace("_", " ")
        for name, own in zip(zones.names, zones.from_clips, strict=True)
    ]
    used = dict.fromkeys(kinds[save] for save in np.unique(zones.saves[zones.reached]))
    colors = {kind: _FILLED_IN if kind == filled else _color(rank) for rank, kind in enumerate(used)}
    enlarged = np.ix_(*(np.arange(count).repeat(_CELL) for count in zones.saves.shape))
    saves, short = zones.saves[enlarged], zones.short[enlarged]
    picture = np.array([(*colors.get(kind, (0, 0, 0)), _OPACITY) for kind in kinds], dtype=np.uint8)[saves]
    picture[(short > _IN_REACH) & (np.indices(saves.shape).sum(axis=0) % 6 < 1)] = _HATCH
    picture[1:][saves[1:] != saves[:-1]] = _BORDER
    picture[:, 1:][saves[:, 1:] != saves[:, :-1]] = _BORDER
    picture[~zones.reached[enlarged]] = 0
    return picture, list(colors.items())


def zone_picture(zones: Coverage) -> bytes:
    """A PNG of `zone_image`, with axes and the name of each save."""
    from matplotlib.figure import Figure

    half, height = zones.x[-1] + 0.5 * (zones.x[1] - zones.x[0]), zones.y[-1] + zones.y[0]
    figure = Figure(figsize=(12.0, 4.7), layout="constrained")
    axes = figure.subplots()
    axes.imshow(zone_image(zones)[0], origin="lower", extent=(-half, half, 0.0, height))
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


def _color(rank: int) -> tuple[int, int, int]:
    """Steps of the golden ratio keep any number of hues apart."""
    red, green, blue = colorsys.hsv_to_rgb((0.55 + 0.618 * rank) % 1.0, 0.75 - 0.3 * (rank // 5 % 2), 245.0)
    return round(red), round(green), round(blue)
