"""The environments' `rgb_array` pictures."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cleansheet.errors import InputError
from cleansheet.football.goal import Goal
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip
from cleansheet.render.scene import stage
from cleansheet.render.sheet import still

Pixels = NDArray[np.uint8]

RENDER_MODES = ["rgb_array"]
_SIZE = (640, 360)  # pixels


def checked_mode(render_mode: str | None) -> str | None:
    if render_mode is not None and render_mode not in RENDER_MODES:
        raise InputError(f"There is no render_mode {render_mode!r}. Use rgb_array or None.")
    return render_mode


def pixels(clip: Clip, character: Character, ball: ArrayLike | None, goal: Goal) -> Pixels:
    """(height, width, 3): the keeper in a `clip` of one frame, and the `ball` at (3,) if given."""
    path = None if ball is None else np.reshape(ball, (1, 3))
    return np.array(still(stage(clip, character=character, ball=path, goal=goal), _SIZE))
