"""Saves cut into clips that a game engine can chain, and the index by which it picks and times them."""

from cleansheet.keeper.pack.packing import Pack, make_pack, write_pack

__all__ = ["Pack", "make_pack", "write_pack"]
