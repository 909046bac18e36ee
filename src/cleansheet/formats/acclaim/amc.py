"""The motion half of an Acclaim pair, and reading the two together."""

import math
import re
import warnings
from pathlib import Path

import numpy as np

from cleansheet.errors import InputError, InputWarning
from cleansheet.files import PathLike, read_bytes
from cleansheet.formats import channels, detect, limits, table
from cleansheet.formats.acclaim.asf import Definition, read_definition
from cleansheet.formats.asset import Asset
from cleansheet.formats.scanner import COUNTER
from cleansheet.formats.space import Units
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats

CMU_FPS = 120.0  # AMC files rarely state a rate, and nearly all in use are from CMU's database.

_HEADER = re.compile(rb"(?:[\x00- ]++|[#:][^\r\n]*+)*+")
_STATED_RATE = re.compile(rb":samples-per-second[ \t]+([\d.,]+)")
_NAMED_SKELETON = re.compile(rb"([^\\/\s]{1,200}\.asf)\s")


def read_asf(path: PathLike, *, units: Units | None = None, up: str | None = None) -> Asset:
    """An ASF file's skeleton, with no motion."""
    definition = read_definition(path)
    return detect.interpret(definition.skeleton, None, units=units, up=up, stated=definition.units)


def read_amc(
    path: PathLike,
    *,
    units: Units | None = None,
    up: str | None = None,
    fps: float | None = None,
    skeleton: PathLike | None = None,
) -> Asset:
    """An AMC file's motion, on the ASF file `skeleton` or the one that is beside it."""
    text = table.as_utf8(read_bytes(path))
    start = found.end() if (found := _HEADER.match(text)) else 0
    header = text[: min(start, 4096)].lower()
    asf = _find_skeleton(Path(path), header) if skeleton is None else skeleton
    try:
        definition = read_definition(asf)
    except InputError as error:
        raise InputError(f"{path} needs its skeleton. {error}") from error
    degrees = b":degrees" in header or (definition.degrees and b":radians" not in header)
    moves, turns = _poses(_rows(text, start, definition, path, asf), definition, degrees=degrees)
    if fps is None and (stated := _STATED_RATE.search(header)):
        fps = table.number(stated[1])
    motion = detect.Motion(lambda frames, size: size * moves[frames], turns, fps or CMU_FPS, Path(path).stem)
    return detect.interpret(definition.skeleton, motion, units=units, up=up, stated=definition.units)


def _find_skeleton(motion: Path, header: bytes) -> Path:
    """The ASF of the same name or subject (16.asf for 16_01.amc), or named inside, or the only one."""
    try:
        beside = {file.name.lower(): file for file in sorted(motion.parent.glob("*.[aA][sS][fF]"))}
    except OSError:
        beside = {}
    stem = motion.stem.lower()
    cuts = [len(stem), *reversed([mark.start() for mark in re.finditer(r"[-_. ]", stem)])]
    named = [name.decode(errors="replace") for name in _NAMED_SKELETON.findall(header)]
    for name in [*(f"{stem[:cut]}.asf" for cut in cuts), *named, *(beside if len(beside) == 1 else ())]:
        if name in beside:
            return beside[name]
    problem = (
        "several ASF files are beside it, and none has its name" if beside else "no ASF file is beside it"
    )
    raise InputError(f"{motion} needs a skeleton: {problem}. Name one with --skeleton.")


def _rows(text: bytes, start: int, definition: Definition, source: PathLike, asf: PathLike) -> Floats:
    """(frames, every joint's numbers). A bone that a frame leaves out keeps its last values."""
    names, widths = definition.skeleton.names, np.array([len(dofs) for dofs in definition.dofs])
    most = min(limits.FRAMES.most, limits.JOINT_FRAMES.most // len(names)) * (len(names) + 1)
    found = table.scan(text, start, source, most_rows=most, labelled=True)
    counters = found.labels == COUNTER
    if not counters[:1].any():
        raise InputError(f"{source} is cut short or is no AMC motion: it has no frame 1. Export it again.")
    limits.check_motion(max(int(counters.sum()), -(-len(counters) // (len(names) + 1))), len(names), source)
    labels = np.array([table.label(name) for name in names])
    order = np.argsort(labels)
    joints = order[np.minimum(np.searchsorted(labels[order], found.labels), len(names) - 1)]
    known = ~counters & (labels[joints] == found.labels)
    sound = np.where(counters, found.counts == 0, known & (found.counts == widths[joints]))
    frame_of = np.cumsum(counters) - 1
    frames = int(frame_of[-1]) + 1
    cut = found.cut or not sound[-1]
    if len(wrong := np.flatnonzero(~sound[: -1 if frames > 1 else None])):
        row = wrong[0]
        problem = (
            f"has {found.counts[row]} numbers, which does not match" if known[row] else "is not a bone of"
        )
        raise InputError(
            f"{source}, line {found.line(row)}: {found.word(row)!r} {problem} {asf}. "
            "Correct the line, or name the right skeleton with --skeleton."
        )

    known &= sound
    places = np.full((frames, len(names)), -1)
    places[frame_of[known], joints[known]] = (np.cumsum(found.counts) - found.counts)[known]
    if len(
        lost := np.flatnonzero((places >= 0).sum(axis=1) < np.bincount(frame_of[known], minlength=frames))
    ):
        line = found.line(int(np.flatnonzero(counters)[lost[0]]))
        raise InputError(f"{source}, line {line}: this frame lists a bone twice. Is a frame number missing?")
    present = places >= 0
    if frames > 1 and (present[:-1].all(axis=0) & ~present[-1]).any():
        places, cut = places[:-1], True
    if not present.any():
        raise InputError(f"{source} is cut short: its first frame is empty. Export it again.")
    if cut:
        message = f"{source} is cut short. Its {len(places)} complete frames are read."
        warnings.warn(message, InputWarning, stacklevel=2)
    places = np.maximum.accumulate(places, axis=0)
    values = np.concatenate([found.values, np.zeros(widths.max() + 1)])
    places[places < 0] = len(found.values)
    owners = np.repeat(np.arange(len(names)), widths)
    within = np.arange(len(owners)) - (np.cumsum(widths) - widths)[owners]
    return np.asarray(values[places[:, owners] + within])


def _poses(rows: Floats, definition: Definition, *, degrees: bool) -> tuple[Floats, Floats]:
    skeleton, axes = definition.skeleton, definition.axes
    columns = [(joint, dof) for joint, dofs in enumerate(definition.dofs) for dof in dofs]
    layout: list[list[channels.Channel]] = [[] for _ in definition.dofs]
    for column, (joint, dof) in enumerate(columns):
        if dof[0] == "r":  # The first turn listed is the first applied, so it is the last factor.
            layout[joint].insert(0, (column, channels.TURN + "xyz".index(dof[1])))
            if not degrees:
                rows[:, column] *= 180.0 / math.pi
    moves, turns = channels.translations(rows, layout, skeleton.offsets), channels.rotations(rows, layout)
    for column, (joint, dof) in enumerate(columns):
        if dof[0] == "t":
            along = np.eye(3)["xyz".index(dof[1])]
            if joint == 0:
                moves[:, 0, along > 0.0] = rows[:, column, None]
            else:
                moves[:, joint] += rows[:, column, None] * quaternions.rotate(axes[joint], along)
        elif dof == "l":
            for child in np.flatnonzero(skeleton.parents == joint):
                offset = skeleton.offsets[child]
                moves[:, child] += rows[:, column, None] * offset / max(float(np.linalg.norm(offset)), 1e-30)
    # Conjugating by a rotation only turns a quaternion's axis.
    turns[..., :3] = np.einsum("jik,fjk->fji", quaternions.to_matrix(axes), turns[..., :3])
    return moves, turns
