"""The skeleton half of an Acclaim pair.

Each bone becomes a joint at the bone's start. At rest every joint's frame lies along the world's axes.
"""

import math
import re
from dataclasses import dataclass, field

import numpy as np

from cleansheet.errors import InputError
from cleansheet.files import PathLike, read_bytes
from cleansheet.formats import limits, table
from cleansheet.formats.nodes import kept_parents, parents_first
from cleansheet.formats.space import UNITS
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats
from cleansheet.motion.skeleton import Skeleton

_DOFS = ("tx", "ty", "tz", "rx", "ry", "rz", "l")
_MOST_BYTES = 16 << 20  # Over ten times what the most joints allowed would take.


@dataclass(frozen=True, eq=False)
class Definition:
    """An ASF file, in its own units."""

    skeleton: Skeleton
    dofs: list[list[str]]
    """What each joint's numbers in an AMC file mean, in order."""
    axes: Floats
    """(joints, 4): the frame in which each joint's numbers are given."""
    degrees: bool
    units: float | None
    """Metres per unit, if the file says."""


@dataclass(frozen=True)
class _Line:
    source: PathLike
    number: int
    words: list[str]

    def fault(self, problem: str) -> InputError:
        return InputError(f"{self.source}, line {self.number}: {problem}. Correct it, or export it again.")

    def numbers(self, count: int) -> list[float]:
        values = [value for word in self.words[1 : 1 + count] if (value := table.number(word)) is not None]
        if len(values) != count:
            raise self.fault(f"{self.words[0]} needs {count} number{'s' * (count > 1)}")
        return values

    def order(self) -> str:
        order = self.words[-1].upper()
        if sorted(order) != ["X", "Y", "Z"]:
            raise self.fault("axis must end in an order such as XYZ")
        return order

    def dofs(self) -> list[str]:
        dofs = [word.lower() for word in self.words[1:]]
        if not set(dofs) <= set(_DOFS) or len(set(dofs)) != len(dofs):
            raise self.fault(f"{self.words[0]} takes only {', '.join(_DOFS)}, once each")
        return dofs


@dataclass
class _Bone:
    name: str = ""
    direction: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    length: float = 0.0
    angles: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    order: str = "XYZ"
    dofs: list[str] = field(default_factory=list)


def read_definition(path: PathLike) -> Definition:
    """Parse an ASF file."""
    sections = _sections(path)
    units = {line.words[0].lower(): line for line in sections.get("units", [])}
    degrees = "angle" not in units or not units["angle"].words[-1].lower().startswith("rad")
    per_inch = units["length"].numbers(1)[0] if "length" in units else 0.0
    root, position = _root(sections.get("root", []))
    bones = [root, *_bones(sections["bonedata"])]
    parents = _parents(bones, sections["hierarchy"], path)
    order = parents_first(parents, path)
    bones, parents = [bones[index] for index in order], kept_parents(parents, order)

    directions = np.array([bone.direction for bone in bones])
    sizes = np.maximum(np.linalg.norm(directions, axis=1), 1e-30)
    spans = directions * (np.array([bone.length for bone in bones]) / sizes)[:, None]
    offsets, tips = spans[parents], spans.copy()
    offsets[0], tips[parents[1:]] = position, 0.0
    skeleton = Skeleton([bone.name for bone in bones], parents, offsets, tips=tips)
    axes = np.array([_axis(bone, math.pi / 180.0 if degrees else 1.0) for bone in bones])
    stated = UNITS["in"] / per_inch if 1e-6 < per_inch < 1e6 else None
    return Definition(skeleton, [bone.dofs for bone in bones], axes, degrees, stated)


def _sections(path: PathLike) -> dict[str, list[_Line]]:
    text = table.as_utf8(read_bytes(path, limit=_MOST_BYTES)).decode()
    sections: dict[str, list[_Line]] = {}
    lines: list[_Line] = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), start=1):
        words = [word.removesuffix(",") for word in line.partition("#")[0].replace("\x1a", "").split()]
        if words and words[0].startswith(":"):
            lines = sections.setdefault(words[0][1:].lower(), [])
        elif words:
            lines.append(_Line(path, number, words))
    for name in ("bonedata", "hierarchy"):
        if name not in sections:
            raise InputError(
                f"{path} is cut short or is no ASF skeleton: it has no :{name}. Export it again."
            )
    return sections


def _root(lines: list[_Line]) -> tuple[_Bone, list[float]]:
    root, position = _Bone("root", dofs=list(_DOFS[:6])), [0.0, 0.0, 0.0]
    for line in lines:
        match line.words[0].lower():
            case "order":
                root.dofs = line.dofs()
            case "axis":
                root.order = line.order()
            case "position":
                position = line.numbers(3)
            case "orientation":
                root.angles = line.numbers(3)
    return root, position


def _bones(lines: list[_Line]) -> list[_Bone]:
    bones, bone, names = list[_Bone](), _Bone(), {"root"}
    for line in lines:
        match line.words[0].lower():
            case "name":
                bone.name = line.words[-1]
            case "direction":
                bone.direction = line.numbers(3)
            case "length":
                bone.length = line.numbers(1)[0]
            case "axis":
                bone.angles, bone.order = line.numbers(3), line.order()
            case "dof":
                bone.dofs = line.dofs()
            case "end":
                if not bone.name or bone.name.lower() in names:
                    raise line.fault("this bone needs a name of its own")
                names.add(bone.name.lower())
                limits.JOINTS.check(len(names), line.source)
                bones.append(bone)
                bone = _Bone()
    return bones


def _parents(bones: list[_Bone], lines: list[_Line], path: PathLike) -> list[int]:
    places, parents = {bone.name.lower(): place for place, bone in enumerate(bones)}, [-1] * len(bones)
    for line in lines:
        names = [word.lower() for word in line.words]
        if names in (["begin"], ["end"]):
            continue
        for word, name in zip(line.words, names, strict=True):
            if name not in places:
                raise line.fault(f"there is no bone called {word[:40]!r}")
        for child in names[1:]:
            if child == "root" or parents[places[child]] >= 0:
                raise line.fault(f"{child} has two parents, or is part of a cycle")
            parents[places[child]] = places[names[0]]
    if -1 in parents[1:]:
        lost = bones[parents.index(-1, 1)].name
        raise InputError(
            f"{path} is cut short or incomplete: its :hierarchy lacks {lost!r}. Export it again."
        )
    return parents


def _axis(bone: _Bone, to_radians: float) -> Floats:
    """The angles are listed as x, y, z, and applied about fixed axes in the bone's order."""
    order = bone.order[::-1]
    return quaternions.from_euler(order, [to_radians * bone.angles["XYZ".index(axis)] for axis in order])
