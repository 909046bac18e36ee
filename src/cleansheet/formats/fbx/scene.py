"""A file's objects, their properties and the connections between them."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, field

from cleansheet.formats.fbx.records import LARGEST, Record, damaged

Triple = tuple[float, float, float]

_FIRST_VALUE = 4  # A property's name, type, label and flags come before its values.


@dataclass(frozen=True, eq=False, repr=False)
class Item:
    """One object: a node, a geometry, a curve, a material and so on."""

    record: Record
    properties: Mapping[str, Record]
    inputs: list[tuple[str, "Item"]] = field(default_factory=list)
    """What is connected to it, each with the property that it drives or an empty string."""
    outputs: list[tuple[str, "Item"]] = field(default_factory=list)
    """What it is connected to, likewise."""

    @property
    def name(self) -> str:
        # Binary files put the class after the name, text files before it.
        name, binary, _ = self.record.text(1).partition("\0\1")
        return name if binary else name.split("::", 1)[-1]

    @property
    def kind(self) -> str:
        """What sort of its class it is: a Model may be a LimbNode, a Mesh, a Camera and so on."""
        return self.record.text(2)

    def sources(self, class_name: str) -> list["Item"]:
        return [item for _, item in self.inputs if item.record.name == class_name]

    def number(self, name: str, default: float = 0.0) -> float:
        return self._numbers(name, 1)[0] if name in self.properties else default

    def triple(self, name: str, default: float = 0.0) -> Triple:
        x, y, z = self._numbers(name, 3) if name in self.properties else [default] * 3
        return x, y, z

    def ticks(self, name: str) -> int:
        return self.properties.get(name, Record("")).integer(_FIRST_VALUE) or 0

    def _numbers(self, name: str, count: int) -> list[float]:
        values = self.properties[name].values[_FIRST_VALUE : _FIRST_VALUE + count]
        numbers = [float(v) for v in values if isinstance(v, int | float) and abs(v) <= LARGEST]
        if len(numbers) != count:
            raise damaged(f"{name} of {self.name or self.record.name!r} is not a usable number")
        return numbers


@dataclass(frozen=True, eq=False)
class Scene:
    """Every object of a file, by the number that the file gives it."""

    items: Mapping[int, Item]
    settings: Item
    header: Record

    @classmethod
    def from_records(cls, root: Record) -> "Scene":
        for section in ("Objects", "Connections"):
            if not root.every(section):
                raise damaged(f"it has no {section} section, so it is cut short or garbled")
        templates = {
            definition.text(): _properties(definition.child("PropertyTemplate"))
            for definition in root.child("Definitions").every("ObjectType")
        }
        items = {
            number: Item(record, ChainMap(_properties(record), templates.get(record.name, {})))
            for record in root.child("Objects").children
            if (number := record.integer())
        }
        links = (
            (link.integer(1), link.integer(2), link.text(3)) for link in root.child("Connections").children
        )
        for source, target, name in dict.fromkeys(links):
            # Exporters leave connections to objects that they did not write. Number 0 is the scene.
            if source in items and target in items:
                items[target].inputs.append((name, items[source]))
                items[source].outputs.append((name, items[target]))
        settings = root.child("GlobalSettings")
        return cls(items, Item(settings, _properties(settings)), root.child("FBXHeaderExtension"))

    def every(self, class_name: str) -> list[Item]:
        return [item for item in self.items.values() if item.record.name == class_name]


def _properties(record: Record) -> dict[str, Record]:
    return {entry.text(): entry for entry in record.child("Properties70").children}
