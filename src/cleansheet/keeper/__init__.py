"""The goalkeeper."""
