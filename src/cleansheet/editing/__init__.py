"""Changing motion: inverse kinematics, foot locking, warping and retargeting.

Names are imported when first used, since a keeper starts up through this package and needs few of them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cleansheet.editing.whole_body import BodySolver

__all__ = ["BodySolver"]

_MODULES = {"BodySolver": "whole_body"}


def __getattr__(name: str) -> object:
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name) if name in _MODULES else _no(name)


def _no(name: str) -> object:
    raise AttributeError(name)
