"""What was found in each clip, and the two files in which a user can say otherwise.

`ball_contacts.csv` gives contact times and ball positions. `clips.toml`, which `write_findings` starts,
can also change a clip's kind or leave it out, and has the last word.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from cleansheet import files
from cleansheet.errors import InputError, require_number
from cleansheet.formats.spreadsheets import Column, read_table
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.clips import sending, stepping
from cleansheet.keeper.repertoire import Kind

VERSION = 1
FINDINGS_FILE, CONTACTS_FILE = "clips.toml", "ball_contacts.csv"
SAVE_KINDS: tuple[str, ...] = get_args(Kind)
KINDS = (*SAVE_KINDS, *sending.KINDS, *stepping.KINDS, "idle", "get_up", "skip")

_COLUMNS = (
    Column("file", aliases=("clip", "name", "filename"), text=True),
    Column("time", aliases=("contact time", "t"), unit="s"),
    *(Column(axis, unit="m", required=False) for axis in "xyz"),
)


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One clip. Times are on the file's clock."""

    name: str
    """The file's path in the folder, and after a colon the take, if it has several."""
    kind: str
    """One of `KINDS`."""
    reason: str = ""
    """Why it is no save."""
    contact_time: float | None = None
    take_off: float | None = None
    reach: tuple[float, float] | None = None
    """The ball's x and y, from where he starts."""
    ball: Vec | None = None
    """The ball's centre in the file's own coordinates, if the user gave it."""
    slowed: float = 1.0
    """How many times longer he now takes to get there."""

    @property
    def side(self) -> str | None:
        """His left, right or centre."""
        if self.reach is None:
            return None
        return "centre" if abs(self.reach[0]) <= 0.3 else "left" if self.reach[0] > 0.0 else "right"


@dataclass(frozen=True)
class Note:
    """What the user says of one clip, and where."""

    place: str
    kind: str | None = None
    contact_time: float | None = None
    ball: Vec | None = None


def read_notes(folder: Path) -> list[tuple[str, Note]]:
    """Each clip's name as it was typed, and its note. Later ones overrule earlier ones."""
    present = {file.name.casefold(): file for file in folder.iterdir() if file.is_file()}
    notes = _contacts(present[CONTACTS_FILE]) if CONTACTS_FILE in present else []
    return notes + (_findings(present[FINDINGS_FILE]) if FINDINGS_FILE in present else [])


def write_findings(findings: Sequence[Finding], path: files.PathLike) -> None:
    """As `clips.toml` in the clips' folder, this file is read back."""
    lines = [
        f"# Keep this as {FINDINGS_FILE} beside the clips. The comments follow from the contact time.",
        f"# The kinds are {', '.join(KINDS)}.",
        "# A save may also have ball = [x, y, z], in metres in the file's own coordinates.",
        f"version = {VERSION}",
    ]
    for finding in findings:
        name = json.dumps(finding.name, ensure_ascii=False).replace("\x7f", "\\u007f")
        lines += ["", f"[clips.{name}]", f'kind = "{finding.kind}"']
        if finding.contact_time is not None and finding.reach is not None:
            leaves = "" if finding.take_off is None else f", takes off at {finding.take_off:.2f} s"
            x, y = finding.reach
            lines[-1] += f"  # {finding.side}{leaves}, reaches {x:.2f} {y:.2f} m"
            lines.append(f"contact_time = {finding.contact_time:.4f}")
        elif finding.reason:
            lines[-1] += "  # " + "".join(c if c.isprintable() else " " for c in finding.reason)
        if finding.ball is not None:
            lines.append(f"ball = {list(finding.ball)}")
    files.write_bytes(path, "\n".join([*lines, ""]).encode(errors="replace"))


def _contacts(file: Path) -> list[tuple[str, Note]]:
    rows, notes = read_table(file, _COLUMNS), []
    for index, (name, line) in enumerate(zip(rows.texts["file"], rows.lines, strict=True)):
        time, x, y, z = (float(rows.numbers[column][index]) for column in ("time", "x", "y", "z"))
        given = [not math.isnan(value) for value in (x, y, z)]
        if any(given) and not all(given):
            raise InputError(f"{file}, line {line}: give all of the ball's x, y and z, or none.")
        notes.append((name, Note(f"{file}, line {line}", None, time, (x, y, z) if all(given) else None)))
    return notes


def _findings(file: Path) -> list[tuple[str, Note]]:
    document = files.read_toml(file, "Run `cleansheet clips` with -o for an example.")
    version, clips = document.get("version", VERSION), document.get("clips", {})
    if require_number(f"{file}: version", version) > VERSION:
        raise InputError(f"{file} is version {version}. Upgrade cleansheet to read it.")
    if set(document) - {"version", "clips"} or not isinstance(clips, dict):
        raise InputError(f'{file}: put each clip under a heading such as [clips."dive.fbx"].')
    return [(name, _note(f"{file}, clip {name!r}", entry)) for name, entry in clips.items()]


def _note(place: str, entry: Any) -> Note:
    keys = ("kind", "contact_time", "ball")
    if not isinstance(entry, dict) or set(entry) - set(keys):
        raise InputError(f"{place}: the keys are {', '.join(keys)}, and a name with a dot needs quotes.")
    kind, time, ball = (entry.get(key) for key in keys)
    kind = kind.strip().lower().replace("-", "_").replace(" ", "_") if isinstance(kind, str) else kind
    if kind is not None and kind not in KINDS:
        raise InputError(f"{place}: there is no kind {kind!r}. Use {', '.join(KINDS)}.")
    if ball is not None:
        if not isinstance(ball, list) or len(ball) != 3:
            raise InputError(f"{place}: the ball must be three numbers, as in [2.5, 1.2, 0.4].")
        ball = tuple(require_number(f"{place}: the ball", value) for value in ball)
    return Note(place, kind, None if time is None else require_number(f"{place}: contact_time", time), ball)
