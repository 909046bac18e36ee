"""Biovision hierarchy files."""
