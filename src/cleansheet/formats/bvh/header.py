"""The part of a BVH file before its rows of numbers."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from cleansheet.errors import InputError
from cleansheet.files import PathLike
from cleansheet.formats import limits, table
from cleansheet.formats.channels import IGNORED, MOVE, TURN, Channel
from cleansheet.formats.nodes import unique_names
from cleansheet.motion.skeleton import Skeleton

# BVH cannot state its units. Our own files, in centimetres with Y up, are known by how many decimals
# they give the first offset and the frame time, so that a giant or a toy keeps its size in a round trip.
OWN_OFFSET_DECIMALS, OWN_TIME_DECIMALS = 7, 15

_KINDS = {
    f"{axis}{word}".encode(): kind + (index if kind != IGNORED else 0)
    for index, axis in enumerate("xyz")
    for word, kind in (("position", MOVE), ("rotation", TURN), ("scale", IGNORED))
}
_GAP = rb"[\x00- ]*+(?:#[^\r\n]*+[\x00- ]*+)*+"
_WORD = re.compile(_GAP + rb"([{}]|[^\x00- {}]{0,400})")
_NUMBER = re.compile(_GAP + rb"([-+]?[^\x00- {}+-](?:[eE][-+]|[^\x00- {}+-]){0,400}|)")
# A name runs to the brace that opens its joint, so it may hold spaces and even braces.
_NAME = re.compile(
    rb"([^\r\n]{0,1000}?)(?:[\r\n]%b)?\{(?=%b(?:offset|channels|joint|end|\}))" % (_GAP, _GAP), re.IGNORECASE
)
_POINT = rb"((?:[ \t]++-?\d{1,12}+(?:\.\d{0,30}+)?){3})"
# A joint as nearly every program writes it, and any braces that close after it, taken in one step.
_USUAL_JOINT = re.compile(
    rb"\s++(?:ROOT|JOINT) ([\w:.]{1,200}+)\s++\{\s++OFFSET%b"
    rb"\s++CHANNELS ([36])((?: [XYZ](?:position|rotation)){3,6}+)(?=\s)"
    rb"(?:\s++End Site\s++\{\s++OFFSET%b\s++\})?((?:\s++\})*+)" % (_POINT, _POINT)
)
_FRAMES = re.compile(_GAP + rb"frames\s*+:?", re.IGNORECASE)
_FRAME_TIME = re.compile(_GAP + rb"frame[ \t_]*+time\s*+:?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Header:
    """A BVH file's hierarchy and timing, in its own units."""

    skeleton: Skeleton
    channels: list[list[Channel]]
    frames: int
    frame_time: float
    time_decimals: int
    own: bool
    """Whether cleansheet wrote the file."""
    end: int
    """The byte at which the rows start."""


@dataclass
class _Joint:
    name: str
    parent: int
    offset: list[float] | None = None
    tip: list[float] | None = None
    channels: list[Channel] = field(default_factory=list)


class _Cursor:
    def __init__(self, text: bytes, source: PathLike) -> None:
        self.text, self.source, self.at, self.start = text, source, 0, 0
        self.numbers: list[bytes] = []

    def take(self, pattern: re.Pattern[bytes]) -> bytes | None:
        if not (found := pattern.match(self.text, self.at)):
            return None
        self.start, self.at = found.start(pattern.groups), found.end()
        return found[pattern.groups]

    def word(self) -> bytes:
        return (self.take(_WORD) or b"").lower()

    def number(self, what: str) -> float:
        word = self.take(_NUMBER) or b""
        if (value := table.number(word.removesuffix(b","))) is None:
            raise self.expected(what)
        self.numbers.append(word)
        return value

    def count(self, what: str) -> int:
        if (value := self.number(what)) < 0 or not value.is_integer():
            raise self.expected(what)
        return int(value)

    def point(self) -> list[float]:
        return [self.number("three numbers after OFFSET") for _ in range(3)]

    def expected(self, what: str) -> InputError:
        place = f"{self.source}, line {table.line_at(self.text, self.start)}"
        if not (found := table.word_at(self.text, self.start)):
            return InputError(f"{place}: the file is cut short, before {what}. Export it again.")
        return InputError(f"{place}: expected {what} but found {found!r}. Correct it, or export it again.")


def read_header(text: bytes, source: PathLike) -> Header:
    """Parse `text` (UTF-8) up to its first row of motion."""
    cursor = _Cursor(text, source)
    if cursor.word() != b"hierarchy":
        raise InputError(f"{source} is not a BVH file: it does not start with HIERARCHY. Export it again.")
    joints, last = _joints(cursor)
    skeleton = Skeleton(
        unique_names(joint.name for joint in joints),
        [joint.parent for joint in joints],
        np.array([joint.offset or (0.0, 0.0, 0.0) for joint in joints]),
        tips=np.array([joint.tip or (0.0, 0.0, 0.0) for joint in joints]),
    )
    frames, frame_time = 0, 0.0
    if last:
        for pattern, what in ((_FRAMES, "Frames:"), (_FRAME_TIME, "Frame Time:")):
            if cursor.take(pattern) is None:
                cursor.word()
                raise cursor.expected(what)
            if pattern is _FRAMES:
                frames = cursor.count("the number of frames")
        frame_time = cursor.number("the seconds between frames")
    first, final = (_decimals((cursor.numbers or [b""])[place]) for place in (0, -1))
    own = (first, final) == (OWN_OFFSET_DECIMALS, OWN_TIME_DECIMALS)
    return Header(skeleton, [joint.channels for joint in joints], frames, frame_time, final, own, cursor.at)


def _decimals(number: bytes) -> int:
    mantissa, _, exponent = number.lower().replace(b",", b".").partition(b"e")
    return len(mantissa.partition(b".")[2]) - max(-20, min(int(table.number(exponent) or 0), 20))


def _joints(cursor: _Cursor) -> tuple[list[_Joint], bytes]:
    """The joints, and the word after them: MOTION, or nothing in a file that is only a skeleton."""
    joints: list[_Joint] = []
    inside: list[int] = []
    columns = 0
    while True:
        parent = inside[-1] if inside else -1
        usual, closed = _usual_joint(cursor, parent, columns, len(inside))
        word, joint = b"joint" if usual else cursor.word(), joints[parent] if inside else None
        if word in (b"root", b"joint"):
            limits.JOINTS.check(len(joints) + 1, cursor.source)
            limits.NESTING.check(len(inside) + 1, cursor.source)
            inside.append(len(joints))
            joints.append(usual or _Joint(_name(cursor), parent))
            columns += len(joints[-1].channels)
            del inside[len(inside) - closed :]
        elif joint is None:
            if joints and word in (b"motion", b"motion:", b""):
                return joints, word
            raise cursor.expected("MOTION" if joints else "ROOT")
        elif word == b"offset" and joint.offset is None:
            joint.offset = cursor.point()
        elif word == b"channels" and not joint.channels:
            joint.channels = list(enumerate(_kinds(cursor), columns))
            columns += len(joint.channels)
        elif word in (b"end", b"endsite") and joint.tip is None:
            joint.tip = _end_site(cursor)
        elif word == b"}":
            inside.pop()
        else:
            raise cursor.expected(f"JOINT, End Site or the }} that closes {joint.name!r}")


def _usual_joint(cursor: _Cursor, parent: int, columns: int, depth: int) -> tuple[_Joint | None, int]:
    """The next joint if it is written as usual, and how many joints close after it."""
    if usual := _USUAL_JOINT.match(cursor.text, cursor.at):
        title, offset, count, words, tip, braces = usual.groups()
        if (closed := braces.count(b"}")) <= depth + 1 and (kinds := _usual_kinds(count, words)):
            cursor.at, numbers = usual.end(), offset.split()
            cursor.numbers += numbers
            place, end = [*map(float, numbers)], [*map(float, tip.split())] if tip else None
            return _Joint(title.decode(), parent, place, end, [*enumerate(kinds, columns)]), closed
    return None, 0


def _name(cursor: _Cursor) -> str:
    if (name := cursor.take(_NAME)) is None:
        raise cursor.expected("a joint's name, then { and OFFSET,")
    return name.decode(errors="replace").strip()


@lru_cache(maxsize=64)
def _usual_kinds(count: bytes, words: bytes) -> tuple[int, ...]:
    """Empty unless there are `count` of them, all different."""
    kinds = tuple(_KINDS[word] for word in words.lower().split())
    return kinds if int(count) == len(kinds) == len(set(kinds)) else ()


def _kinds(cursor: _Cursor) -> list[int]:
    if (count := cursor.count("the number of channels")) > len(_KINDS):
        raise cursor.expected(f"at most {len(_KINDS)} channels")
    kinds: list[int] = []
    for _ in range(count):
        if (kind := _KINDS.get(cursor.word())) is None:
            raise cursor.expected(f"{count} channels such as Xposition or Zrotation")
        if kind in kinds and kind != IGNORED:
            raise cursor.expected("each channel only once")
        kinds.append(kind)
    return kinds


def _end_site(cursor: _Cursor) -> list[float]:
    if cursor.take(_NAME) is None or cursor.word() != b"offset":
        raise cursor.expected("End Site, then { and OFFSET,")
    tip = cursor.point()
    if cursor.word() != b"}":
        raise cursor.expected("the } that closes an End Site")
    return tip
