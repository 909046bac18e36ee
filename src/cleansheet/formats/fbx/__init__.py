"""Autodesk's FBX, binary and ASCII, versions 7100 to 7700."""
