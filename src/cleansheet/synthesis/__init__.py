"""Joining clips into longer motion."""
