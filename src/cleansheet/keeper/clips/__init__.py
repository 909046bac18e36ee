"""The user's own clips: what each one is, and the saves that are made of them."""

from cleansheet.keeper.clips.findings import Finding, write_findings
from cleansheet.keeper.clips.folder import ClipSet, load_clips

__all__ = ["ClipSet", "Finding", "load_clips", "write_findings"]
