"""Quaternions, curves, springs and sweeps: compiled kernels over plain arrays."""

from cleansheet.geometry import quaternions
from cleansheet.geometry.curves import Curve

__all__ = ["Curve", "quaternions"]
