"""Readers and writers, one module or folder per file format."""
