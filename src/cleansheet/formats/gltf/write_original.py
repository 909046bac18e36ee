"""A character's own document, made ready to take new animations.

Nothing in it is renumbered, so whatever refers to a node, a mesh or an accessor still finds it, in
extensions that we know nothing of too.
"""

import json
from collections.abc import Collection, Mapping
from typing import Any

from cleansheet.formats.gltf.builder import Builder
from cleansheet.formats.gltf.compression import MESHOPT
from cleansheet.formats.gltf.layout import EXTRAS
from cleansheet.formats.gltf.original import Original
from cleansheet.formats.pictures import media_type

Json = dict[str, Any]

_UNUSED_ACCESSOR = {"componentType": 5126, "count": 1, "type": "SCALAR"}


def reopened(original: Original, animations: Collection[int]) -> tuple[Builder, dict[int, Json]]:
    """The document in one buffer and with no animations; and those of its `animations`, to be put back."""
    builder = Builder()
    builder.json = root = json.loads(original.text)
    every = dict(enumerate(root.pop("animations", [])))
    kept = {index: animation for index, animation in every.items() if index in animations}
    unused = _drop_accessors(root, _accessors(every) - _accessors(kept) - original.drawn)
    for index, (view, data) in enumerate(zip(root.get("bufferViews", []), original.views, strict=True)):
        method = next((name for name in MESHOPT if (view.get("extensions") or {}).get(name)), None)
        if index in unused:
            root["bufferViews"][index] = builder.store(bytes(4))
        elif method:
            packed = view["extensions"][method]
            packed |= builder.store(data)
            view |= builder.reserve(int(packed["count"] * packed["byteStride"]), method)
        else:
            view |= builder.store(data)
    for index, picture in original.pictures.items():
        image = root["images"][index]
        image["bufferView"] = builder.add("bufferViews", builder.store(picture))
        image["mimeType"] = media_type(picture) or _other_type(picture) or image.get("mimeType", "image/png")
    root.setdefault("scenes", [{}])
    if not (scene := root["scenes"][int(root.setdefault("scene", 0))]).get("nodes"):
        below = {child for node in root["nodes"] for child in node.get("children") or ()}
        scene["nodes"] = sorted(set(range(len(root["nodes"]))) - below)
    return builder, kept


def note_roles(builder: Builder, roles: Mapping[str, str]) -> None:
    """Keep roles that were given, where the reader looks for them."""
    for skin in builder.json.get("skins", [])[:1]:
        if isinstance(extras := skin.setdefault("extras", {}), dict):
            extras[EXTRAS] = {"roles": dict(roles)}


def _accessors(animations: Mapping[int, Json]) -> set[int]:
    samplers = (sampler for animation in animations.values() for sampler in animation.get("samplers") or ())
    return {
        index for sampler in samplers for key in ("input", "output") if type(index := sampler.get(key)) is int
    }


def _drop_accessors(root: Json, dropped: set[int]) -> set[int]:
    """Empty the accessors of animations that are left out, and return the views that only they used."""
    accessors = root.get("accessors", [])
    before = _views(accessors)
    for index in dropped & set(range(len(accessors))):
        accessors[index] = dict(_UNUSED_ACCESSOR)
    return before - _views(root)


def _views(value: object) -> set[int]:
    """The buffer views that anything within `value` refers to."""
    found, waiting = set(), [value]
    while waiting:
        if isinstance(item := waiting.pop(), dict):
            if type(item.get("bufferView")) is int:
                found.add(item["bufferView"])
            waiting += item.values()
        elif isinstance(item, list):
            waiting += item
    return found


def _other_type(picture: bytes) -> str | None:
    """The media type of a picture that only an extension allows."""
    marks = {"image/webp": (8, b"WEBP"), "image/ktx2": (1, b"KTX 20"), "image/avif": (8, b"avif")}
    return next((kind for kind, (start, mark) in marks.items() if picture.startswith(mark, start)), None)
