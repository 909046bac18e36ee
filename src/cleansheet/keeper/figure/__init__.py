"""The built-in goalkeeper: modelled in code on the standard skeleton, and fitted to any other."""

from cleansheet.keeper.figure.character import figure

__all__ = ["figure"]
