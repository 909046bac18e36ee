"""The built-in goalkeeper: modelled in code on the standard skeleton, and fitted to any other."""

from cleansheet.keeper.figure.character import can_wear_figure, figure

__all__ = ["can_wear_figure", "figure"]
