"""A scene as one web page that plays it, with its viewer and data inside and nothing to fetch."""

import base64
import json
import zlib
from importlib import resources
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from cleansheet.geometry.surfaces import unit
from cleansheet.motion.character import Character, Mesh, inverse_binds
from cleansheet.motion.clip import Clip
from cleansheet.motion.props import ANCHOR, strongest
from cleansheet.motion.skeleton import Skeleton
from cleansheet.render.camera import VIEWS, tracking
from cleansheet.render.picture import LIGHTS, surface_normals
from cleansheet.render.scene import Actor, Scene
from cleansheet.render.stadium import BOARDS_Z

_CAMERA_FPS, _MOST_CAMERAS = 15.0, 900
_MARGIN = 0.16  # of the figure's size


class _Arrays:
    """The page's binary data: one buffer, in which each array is known by its start and length in bytes."""

    def __init__(self) -> None:
        self.buffer = bytearray()
        self._files: dict[bytes, tuple[int, int]] = {}

    def add(self, values: ArrayLike, dtype: DTypeLike = "<f4") -> tuple[int, int]:
        start, data = len(self.buffer), np.asarray(values).astype(dtype).tobytes()
        self.buffer += data + bytes(-len(data) % 4)
        return start, len(data)

    def add_file(self, file: bytes) -> tuple[int, int]:
        """Many meshes may share one texture."""
        if file not in self._files:
            self._files[file] = self.add(np.frombuffer(file, np.uint8), np.uint8)
        return self._files[file]


def replay_page(scene: Scene, *, view: str, title: str) -> str:
    clip, arrays = scene.clip, _Arrays()
    count = min(round(clip.duration * _CAMERA_FPS) + 1, _MOST_CAMERAS)
    rate = max(count - 1, 1) / max(clip.duration, 1.0 / _CAMERA_FPS)
    subjects, size = scene.at(np.linspace(0.0, clip.duration, count), fps=rate).subjects(with_bar=True)
    cameras = tracking(subjects, view, fps=rate, aspect=1.0, margin=_MARGIN * size)
    data = {
        "title": title or clip.name or "Replay",
        "duration": clip.duration,
        "fps": clip.fps,
        "lights": LIGHTS,
        "views": VIEWS,
        "view": view,
        "fieldOfView": cameras[0].field_of_view,
        "cameras": arrays.add([(*camera.target, camera.radius()) for camera in cameras]),
        "actors": [_actor(actor, arrays) for actor in (*scene.actors, _fixed(scene.ground()))],
        "backdrop": _actor(_fixed(scene.backdrop), arrays),
        "backdropFront": BOARDS_Z,
        "buffer": base64.b64encode(zlib.compress(arrays.buffer)).decode(),
    }
    page, drawing, controls = (
        (resources.files("cleansheet.render") / "viewer" / name).read_text(encoding="utf-8")
        for name in ("page.html", "drawing.js", "controls.js")
    )
    # With no "<" left in the data, no name can end its element or start another.
    return page.replace("/*SCRIPT*/", drawing + controls).replace(
        "/*DATA*/", json.dumps(data).replace("<", "\\u003c")
    )


def _fixed(meshes: tuple[Mesh, ...]) -> Actor:
    return Actor(Character(ANCHOR, meshes), Clip.from_root(ANCHOR, 0.0, [ANCHOR.rotations], fps=1.0))


def _actor(actor: Actor, arrays: _Arrays) -> dict[str, Any]:
    clip = actor.clip
    scales = np.ones_like(clip.translations) if clip.scales is None else clip.scales
    return {
        "parents": clip.skeleton.parents.tolist(),
        "frames": arrays.add(np.concatenate([clip.translations, scales, clip.rotations], axis=-1)),
        "meshes": [
            _mesh(mesh, actor.character.skeleton, arrays)
            for mesh in actor.character.meshes
            if len(mesh.faces)
        ],
    }


def _mesh(mesh: Mesh, skeleton: Skeleton, arrays: _Arrays) -> dict[str, Any]:
    joints, weights = strongest(mesh.joints, mesh.weights)
    used, joints = np.unique(joints, return_inverse=True)
    uvs = np.zeros((len(weights), 2)) if mesh.uvs is None else mesh.uvs
    normals = unit(surface_normals(mesh, mesh.vertices, mesh.normals))
    texture = mesh.material.textures.get("color")
    return {
        "vertices": arrays.add(np.hstack([mesh.vertices, normals, uvs, joints.reshape(-1, 4), weights])),
        "faces": arrays.add(mesh.faces, "<u4"),
        "joints": used.tolist(),
        "inverseBinds": arrays.add(inverse_binds(mesh, skeleton)[used].transpose(0, 2, 1)),
        "color": [float(channel) for channel in mesh.material.color[:3]],
        "gloss": float(1.0 - mesh.material.roughness) ** 2,
        "cutout": mesh.material.alpha_mode != "OPAQUE",
        "texture": arrays.add_file(texture) if texture else None,
    }
