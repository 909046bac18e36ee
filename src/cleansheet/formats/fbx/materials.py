"""Lambert and Phong materials as metallic-roughness ones, with their pictures."""

import base64
import math
import warnings
from pathlib import Path, PureWindowsPath

import numpy as np

from cleansheet import files
from cleansheet.errors import InputError, InputWarning
from cleansheet.formats.fbx.scene import Item, Scene, Triple
from cleansheet.formats.pictures import portable
from cleansheet.motion.character import Material

MAX_PICTURE_BYTES = 256 << 20

_USES = {
    "DiffuseColor": "color",
    "Maya|baseColor": "color",
    "Maya|TEX_color_map": "color",
    "3dsMax|Parameters|base_color_map": "color",
    "NormalMap": "normal",
    "Maya|normalCamera": "normal",
    "Maya|TEX_normal_map": "normal",
    "EmissiveColor": "emissive",
}


class Materials:
    """Reads a file's materials, each material and each picture once."""

    def __init__(self, scene: Scene, path: Path) -> None:
        self._path = path
        # A picture that several textures use is embedded in only one of them.
        self._embedded = {_file_name(video): video for video in scene.every("Video") if _has_content(video)}
        self._materials: dict[Item, Material] = {}
        self._pictures: dict[Item | str, bytes | None] = {}

    def on(self, model: Item) -> list[Material]:
        """A node's materials, in the order that its polygons number them."""
        items = model.sources("Material")
        self._materials.update({item: self._material(item) for item in items if item not in self._materials})
        return [self._materials[item] for item in items]

    def _material(self, item: Item) -> Material:
        textures = {
            _USES[name]: picture
            for name, source in item.inputs
            if name in _USES and (picture := self._picture(source))
        }
        clear = item.number("TransparencyFactor") * sum(item.triple("TransparentColor")) / 3.0
        # Exporters disagree on which end of the scale is clear, and nobody means a mesh to be invisible.
        alpha = float(np.clip(item.number("Opacity", 1.0 - clear), 0.0, 1.0)) or 1.0
        cut_out = any(name.startswith("Transparen") for name, _ in item.inputs) and "color" in textures
        shininess = max(item.number("ShininessExponent"), 0.0)
        matt = item.record.child("ShadingModel").text().lower() == "lambert"
        return Material(
            name=item.name,
            color=(*_color(item, "Diffuse", 0.8, textured="color" in textures), alpha),
            # The Beckmann width that matches a Blinn-Phong exponent, which is roughness squared.
            roughness=1.0 if matt else math.sqrt(math.sqrt(2.0 / (shininess + 2.0))),
            emissive=_color(item, "Emissive", 0.0, textured="emissive" in textures),
            alpha_mode="BLEND" if alpha < 1.0 else "MASK" if cut_out else "OPAQUE",
            textures=textures,
        )

    def _picture(self, texture: Item) -> bytes | None:
        texture = next(iter(texture.sources("Texture")), texture)  # The bottom of a layered texture.
        if texture.record.name != "Texture":
            return None
        videos = texture.sources("Video")
        name = next(filter(None, map(_file_name, (*videos, texture))), "")
        video = next(filter(_has_content, videos), self._embedded.get(name))
        key = video or name
        if key not in self._pictures:
            self._pictures[key] = portable(_content(video) if video else self._beside(name))
            if self._pictures[key] is None:
                warnings.warn(
                    f"{self._path}: texture {PureWindowsPath(name).name!r} is missing or unreadable, so "
                    "it is left out. Embed it, or put it in the same folder as PNG or JPEG.",
                    InputWarning,
                    stacklevel=2,
                )
        return self._pictures[key]

    def _beside(self, name: str) -> bytes:
        """The picture called `name`, looked for only in the file's folder and beneath it."""
        folder, given = self._path.parent.resolve(), PureWindowsPath(name)
        places = [Path(place, given.name) for place in ("", f"{self._path.stem}.fbm", "textures", "Textures")]
        if not given.anchor and ".." not in given.parts:
            places.insert(0, Path(*given.parts))
        for place in places:
            try:
                if (file := (folder / place).resolve()).is_relative_to(folder):
                    return files.read_bytes(file, limit=MAX_PICTURE_BYTES)
            except (InputError, OSError, ValueError, RuntimeError):  # No such file, or no possible name.
                continue
        return b""


def _color(item: Item, name: str, default: float, *, textured: bool) -> Triple:
    """A texture replaces a colour in FBX but multiplies it in glTF, so a textured colour is white."""
    color = np.multiply(item.triple(name + "Color", default), item.number(name + "Factor", 1.0))
    red, green, blue = [1.0] * 3 if textured else np.clip(color, 0.0, 1.0).tolist()
    return red, green, blue


def _file_name(item: Item) -> str:
    names = (item.record.child(key).text() for key in ("RelativeFilename", "FileName", "Filename"))
    return next(filter(None, names), "")


def _has_content(video: Item) -> bool:
    return any(isinstance(part, str | bytes) and part for part in video.record.child("Content").values)


def _content(video: Item) -> bytes:
    """Embedded data: raw in a binary file, and pieces of base 64 in a text one."""
    parts = [part for part in video.record.child("Content").values if isinstance(part, str | bytes)]
    try:
        return b"".join(base64.b64decode(part) if isinstance(part, str) else part for part in parts)
    except ValueError:
        return b""
