"""Readers and writers, one module or folder per file format."""

from cleansheet.formats.asset import Asset
from cleansheet.formats.prop import Prop
from cleansheet.formats.reading import load, load_character, read_asset
from cleansheet.formats.writing import encode, write

__all__ = ["Asset", "Prop", "encode", "load", "load_character", "read_asset", "write"]
