"""Changing motion: inverse kinematics, warping, spacetime constraints, recipes and retargeting.

A name is imported when it is first used, since a keeper starts up through this package and needs few.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cleansheet.editing.applying import apply_recipe, ground_force, key_poses, replay, style_of
    from cleansheet.editing.chains import aim, ccd, two_bone
    from cleansheet.editing.feet import lock_feet
    from cleansheet.editing.recipe import Recipe, load_recipe
    from cleansheet.editing.retarget import retarget
    from cleansheet.editing.spacetime import Above, At, Planted, constrain
    from cleansheet.editing.warping import time_warp, warp
    from cleansheet.editing.whole_body import BodySolver

__all__ = [
    "Above",
    "At",
    "BodySolver",
    "Planted",
    "Recipe",
    "aim",
    "apply_recipe",
    "ccd",
    "constrain",
    "ground_force",
    "key_poses",
    "load_recipe",
    "lock_feet",
    "replay",
    "retarget",
    "style_of",
    "time_warp",
    "two_bone",
    "warp",
]

_NAMES = {
    "applying": ("apply_recipe", "ground_force", "key_poses", "replay", "style_of"),
    "chains": ("aim", "ccd", "two_bone"),
    "feet": ("lock_feet",),
    "recipe": ("Recipe", "load_recipe"),
    "retarget": ("retarget",),
    "spacetime": ("Above", "At", "Planted", "constrain"),
    "warping": ("time_warp", "warp"),
    "whole_body": ("BodySolver",),
}


class _Package(ModuleType):
    def __getattr__(self, name: str) -> object:
        for module, names in _NAMES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __setattr__(self, name: str, value: object) -> None:
        # Importing the module `retarget` would otherwise hide the function of that name.
        if name not in __all__ or not isinstance(value, ModuleType):
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _Package
