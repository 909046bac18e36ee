"""The saves of a repertoire: where each meets the ball, and which like save its search starts from."""

from collections.abc import Callable, Mapping

from cleansheet.keeper.bake import diving, standing
from cleansheet.keeper.bake.script import Key, Target
from cleansheet.keeper.repertoire import Kind

SCRIPTS: Mapping[Kind, Callable[[Target], tuple[Key, ...]]] = {
    "catch": standing.catch,
    "scoop": standing.scoop,
    "jump": standing.jump,
    "collapse": diving.collapse,
    "dive": diving.dive,
    "step_dive": diving.step_dive,
}

# fmt: off
TARGETS = (
    #      name                  kind          ball (m)           time (s)  after
    Target("dive_long_high",     "dive",      (2.60, 1.50, 0.48), 0.91),
    Target("dive_long_mid",      "dive",      (2.60, 0.90, 0.54), 0.88, "dive_long_high"),
    Target("dive_long_low",      "dive",      (2.60, 0.30, 0.56), 0.88, "dive_long_mid"),
    Target("dive_long_top",      "dive",      (2.60, 2.08, 0.40), 0.98, "dive_long_high"),
    Target("dive_far_mid",       "dive",      (3.15, 0.90, 0.57), 0.98, "dive_long_mid"),
    Target("dive_far_low",       "dive",      (3.15, 0.30, 0.58), 1.00, "dive_long_low"),
    Target("dive_far_high",      "dive",      (3.10, 1.54, 0.52), 1.02, "dive_far_mid"),
    Target("step_dive_top",      "step_dive", (3.15, 2.08, 0.42), 1.11),
    Target("step_dive_high",     "step_dive", (3.25, 1.75, 0.50), 1.09, "step_dive_top"),
    Target("dive_high",          "dive",      (2.05, 1.50, 0.48), 0.75, "dive_long_high"),
    Target("dive_mid",           "dive",      (2.08, 0.92, 0.58), 0.83, "dive_long_mid"),
    Target("dive_low",           "dive",      (2.05, 0.30, 0.57), 0.81, "dive_long_low"),
    Target("dive_top",           "dive",      (2.00, 2.14, 0.38), 0.77, "dive_long_top"),
    Target("dive_short_high",    "dive",      (1.48, 1.55, 0.54), 0.58, "dive_high"),
    Target("dive_short_top",     "dive",      (1.55, 2.24, 0.38), 0.68, "dive_top"),
    Target("collapse_low",       "collapse",  (1.45, 0.25, 0.48), 0.64),
    Target("collapse_mid",       "collapse",  (1.45, 0.85, 0.46), 0.56, "collapse_low"),
    Target("collapse_near",      "collapse",  (1.05, 0.22, 0.50), 0.60, "collapse_low"),
    Target("collapse_short",     "collapse",  (1.10, 0.78, 0.52), 0.55, "collapse_mid"),
    Target("scoop",              "scoop",     (0.00, 0.26, 0.50), 0.54),
    Target("kneel",              "scoop",     (0.12, 0.14, 0.46), 0.60),
    Target("catch_waist",        "catch",     (0.00, 0.85, 0.60), 0.40),
    Target("catch_chest",        "catch",     (0.00, 1.40, 0.62), 0.36),
    Target("catch_head",         "catch",     (0.00, 1.90, 0.52), 0.42),
    Target("step_scoop",         "scoop",     (0.60, 0.28, 0.48), 0.61),
    Target("step_catch_waist",   "catch",     (0.65, 0.90, 0.60), 0.61),
    Target("step_catch_head",    "catch",     (0.68, 1.62, 0.60), 0.61, "step_catch_waist"),
    Target("step_catch_chest",   "catch",     (0.95, 1.28, 0.62), 0.84),
    Target("jump",               "jump",      (0.00, 2.35, 0.38), 0.66),
    Target("jump_quick",         "jump",      (0.00, 2.20, 0.42), 0.52, "jump"),
    Target("jump_near",          "jump",      (0.43, 2.28, 0.38), 0.62, "jump"),
    Target("jump_side",          "jump",      (0.86, 2.28, 0.36), 0.68, "jump_near"),
)
# fmt: on
"""For the standard keeper, each after the one that it starts from."""
