"""Joining clips into longer motion: transitions, state machines, motion graphs and motion matching."""

from typing import TYPE_CHECKING

from cleansheet import lazy

if TYPE_CHECKING:
    from cleansheet.synthesis.bending import bend
    from cleansheet.synthesis.database import Database
    from cleansheet.synthesis.features import Weights
    from cleansheet.synthesis.following import follow
    from cleansheet.synthesis.graph import MotionGraph
    from cleansheet.synthesis.layers import layer
    from cleansheet.synthesis.loops import loop
    from cleansheet.synthesis.machine import StateMachine
    from cleansheet.synthesis.matching import Matcher
    from cleansheet.synthesis.root_motion import in_place, lock_feet, root_from_feet
    from cleansheet.synthesis.route import Route
    from cleansheet.synthesis.states import Transition
    from cleansheet.synthesis.store import load_database, write_database
    from cleansheet.synthesis.strides import simple_walk
    from cleansheet.synthesis.transitions import align, crossfade, inertialize

__all__ = [
    "Database",
    "Matcher",
    "MotionGraph",
    "Route",
    "StateMachine",
    "Transition",
    "Weights",
    "align",
    "bend",
    "crossfade",
    "follow",
    "in_place",
    "inertialize",
    "layer",
    "load_database",
    "lock_feet",
    "loop",
    "root_from_feet",
    "simple_walk",
    "write_database",
]

# The keeper imports a few of these modules and should not wait for the rest.
lazy.export(
    __name__,
    {
        "bending": ("bend",),
        "database": ("Database",),
        "features": ("Weights",),
        "following": ("follow",),
        "graph": ("MotionGraph",),
        "layers": ("layer",),
        "loops": ("loop",),
        "machine": ("StateMachine",),
        "matching": ("Matcher",),
        "root_motion": ("in_place", "lock_feet", "root_from_feet"),
        "route": ("Route",),
        "states": ("Transition",),
        "store": ("load_database", "write_database"),
        "strides": ("simple_walk",),
        "transitions": ("align", "crossfade", "inertialize"),
    },
)
