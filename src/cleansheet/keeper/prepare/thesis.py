"""The library for Doyle's own method: five saves, whose sections shift by a constant.

Whatever that does to the flight and the feet is left. `runtime.warp.posture` has the method's other half.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cleansheet.keeper.build import Build
from cleansheet.keeper.prepare import bounds
from cleansheet.keeper.prepare.library import Library, as_they_are
from cleansheet.keeper.repertoire import Reference
from cleansheet.motion.clip import Clip
from cleansheet.runtime.asset import THESIS

# Where the thesis's five clips meet the ball: its low, middle and high catch, and its short and long dive.
_TARGETS = ((0.0, 0.2), (0.0, 1.3), (0.0, 2.35), (1.4, 0.5), (2.6, 1.1))
_KEY_GAP = 0.2  # s between the keys of the root's curves, of which only the flight's are moved
_STRIDE_SHARE = 0.3  # of the root's shift, by which the stepping foot is placed further out


def library_of(
    build: Build,
    built_in: Sequence[Reference],
    own: Sequence[Reference],
    *,
    idle: Clip | None,
    get_ups: Sequence[Clip],
) -> Library:
    nearest = (
        min(built_in, key=lambda save: math.dist(save.ball[:2], target))
        for target in (build.size * np.array(_TARGETS) if built_in else ())
    )
    library = as_they_are(build, list(dict.fromkeys(nearest)), own, idle=idle, get_ups=get_ups)
    for save, move in zip(library.moves, library.zones, strict=True):
        move.key_times[:] = bounds.key_times(save, before=_KEY_GAP, after=_KEY_GAP)
        move.stride_share *= _STRIDE_SHARE
        move.leaves[:] = -1.0
        move.zone.launched, move.zone.awkward, move.zone.pivot[:] = False, math.inf, move.zone.start
        move.zone.bounds[:] = bounds.curve_bounds(save, move.key_times)
    library.ability.block_height, library.ability.sprint = -math.inf, 0.0
    return replace(library, engine=THESIS, snatch=math.inf)
