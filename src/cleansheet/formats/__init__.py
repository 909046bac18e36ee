"""Readers and writers, one module or folder per file format."""

from cleansheet.formats.asset import Asset
from cleansheet.formats.prop import Prop
from cleansheet.formats.reading import READABLE, load, load_character, read_asset
from cleansheet.formats.writing import WRITABLE, encode, write

__all__ = ["READABLE", "WRITABLE", "Asset", "Prop", "encode", "load", "load_character", "read_asset", "write"]
