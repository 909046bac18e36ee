"""Autodesk's FBX, binary and ASCII, versions 7100 to 7700."""

from cleansheet.formats.fbx.reader import read_fbx

__all__ = ["read_fbx"]
