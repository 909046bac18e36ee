"""Making a character as tall as he is wanted."""

import warnings

from cleansheet.errors import InputWarning, require_number
from cleansheet.formats.asset import Asset
from cleansheet.formats.space import rebase
from cleansheet.motion.character import Character
from cleansheet.motion.fitting import character_rig, stature
from cleansheet.motion.humanoid import STANDARD_HEIGHT
from cleansheet.motion.rig import Rig

_SHORTEST = 0.5  # m; a smaller body is lost behind the ball
_CHILD = 1.4  # m; a shorter keeper reaches few shots
_TALLEST = 3.5  # m; the most that can be asked for
_UNDER_THE_BAR = 2.3  # m; a taller keeper could not stand in a full-size goal


def checked_height(height: float) -> float:
    return require_number("The height", height, low=_SHORTEST, high=_TALLEST)


def rig_of(asset: Asset) -> Rig:
    """A character's rig is that of the pose that he was built in. With no mesh, a clip has its say."""
    if asset.character:
        return character_rig(asset.character)
    return Rig.of(next(iter(asset.clips), asset.skeleton))


def scaled(asset: Asset, height: float) -> Asset:
    """A humanoid's asset, with him `height` metres from sole to crown."""
    rig = rig_of(asset)
    own = stature(asset.character, rig) if asset.character else rig.height
    return rebase(asset, units=checked_height(height) / own, up="y")


def sized(character: Character, height: float | None) -> Character:
    """The character as a keeper of `height` metres. With None he keeps his size, if a keeper could."""
    if height is None:
        own = stature(character, character_rig(character))
        height, name = STANDARD_HEIGHT, character.name or "The character"
        if _SHORTEST <= own < _CHILD:
            message = (
                f"{name} is {own:.3g} m tall, too short for a full-size goal. --height {height} scales him."
            )
            warnings.warn(message, InputWarning, stacklevel=2)
        if _SHORTEST <= own <= _UNDER_THE_BAR:
            return character
        message = (
            f"{name} is {own:.3g} m tall, so he is scaled to {height} m. Choose another size with --height."
        )
        warnings.warn(message, InputWarning, stacklevel=2)
    return scaled(Asset(character.skeleton, character, ()), height).character or character
