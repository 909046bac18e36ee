"""Simulated figures that are played by hand, after Laszlo, van de Panne and Fiume (2000)."""

from cleansheet.control.puppets.puppet import Puppet
from cleansheet.control.puppets.reading import load_figure

__all__ = ["Puppet", "load_figure"]
