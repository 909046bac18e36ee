"""Changing motion: inverse kinematics, warping, spacetime constraints, recipes and retargeting.

A name is imported when it is first used, since a keeper starts up through this package and needs few.
"""

from typing import TYPE_CHECKING

from cleansheet import lazy

if TYPE_CHECKING:
    from cleansheet.editing.applying import apply_recipe, ground_force, key_poses, replay, style_of
    from cleansheet.editing.chains import aim, ccd, two_bone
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
    "replay",
    "retarget",
    "style_of",
    "time_warp",
    "two_bone",
    "warp",
]

lazy.export(
    __name__,
    {
        "applying": ("apply_recipe", "ground_force", "key_poses", "replay", "style_of"),
        "chains": ("aim", "ccd", "two_bone"),
        "recipe": ("Recipe", "load_recipe"),
        "retarget": ("retarget",),
        "spacetime": ("Above", "At", "Planted", "constrain"),
        "warping": ("time_warp", "warp"),
        "whole_body": ("BodySolver",),
    },
)
