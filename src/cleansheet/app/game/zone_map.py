"""A picture of which save each part of the goal gets."""

import colorsys
import re

import numpy as np
from numpy.typing import NDArray

from cleansheet.app.actor import Color
from cleansheet.football.goal import Goal
from cleansheet.keeper.coverage import coverage
from cleansheet.keeper.keeper import Keeper

Legend = list[tuple[str, Color]]

_HEIGHT = re.compile("_(top|high|mid|low|near|side|head|chest|waist)$")
_IN_REACH = 0.02  # m
_CELL = 12  # pixels
_OPACITY = 150
_BORDER, _HATCH = (255, 255, 255, 230), (0, 0, 0, 200)


def zone_map(keeper: Keeper, goal: Goal) -> tuple[NDArray[np.uint8], Legend]:
    """RGBA of the goal from the ground up, and its key. A save has one colour at all its heights."""
    covered = coverage(keeper, goal)
    kinds = [
        f"{name} (yours)" if own else _HEIGHT.sub("", name).replace("_", " ")
        for name, own in zip(covered.names, covered.from_clips, strict=True)
    ]
    used = dict.fromkeys(kinds[save] for save in np.unique(covered.saves))
    colors = {kind: _color(rank) for rank, kind in enumerate(used)}
    enlarged = np.ix_(*(np.arange(count).repeat(_CELL) for count in covered.saves.shape))
    saves, short = covered.saves[enlarged], covered.short[enlarged]
    picture = np.array([(*colors.get(kind, (0, 0, 0)), _OPACITY) for kind in kinds], dtype=np.uint8)[saves]
    picture[(short > _IN_REACH) & (np.indices(saves.shape).sum(axis=0) % 6 < 2)] = _HATCH
    picture[1:][saves[1:] != saves[:-1]] = _BORDER
    picture[:, 1:][saves[:, 1:] != saves[:, :-1]] = _BORDER
    return picture, list(colors.items())


def _color(rank: int) -> Color:
    """Steps of the golden ratio keep any number of hues apart."""
    red, green, blue = colorsys.hsv_to_rgb((0.55 + 0.618 * rank) % 1.0, 0.75 - 0.3 * (rank // 5 % 2), 245.0)
    return round(red), round(green), round(blue)
