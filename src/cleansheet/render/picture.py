"""A lit picture of some meshes, drawn in software: it needs no GL and no display."""

import io
import math
import warnings
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from cleansheet.errors import InputWarning
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.surfaces import join, unit, vertex_normals
from cleansheet.geometry.vec import Vec
from cleansheet.motion.character import Material, Mesh
from cleansheet.render.camera import Camera
from cleansheet.render.raster import GLOSS, Skins, edges, rasterise, texel_at

Bytes = NDArray[np.uint8]
Placed = tuple[Mesh, Floats, Floats | None]
"""A mesh, with its vertices and normals in the world. Missing or zero normals are worked out."""

# Light, in linear red, green and blue.
_SUN_DIRECTION: Vec = (0.48, 0.64, 0.6)
_SUN: Vec = (0.82, 0.77, 0.68)
_SKY: Vec = (0.44, 0.48, 0.56)
_BOUNCE: Vec = (0.19, 0.21, 0.16)
_HORIZON: Vec = (0.62, 0.74, 0.88)
_ZENITH: Vec = (0.10, 0.28, 0.72)
_HEADLIGHT = 0.16  # From the camera, so that the shaded side keeps its form.
_KNEE = 0.72  # Brighter light than this is eased toward white, so that gloves and ball keep their shading.
LIGHTS = {
    "SUN_DIRECTION": _SUN_DIRECTION,
    "SUN": _SUN,
    "SKY": _SKY,
    "BOUNCE": _BOUNCE,
    "HORIZON": _HORIZON,
    "ZENITH": _ZENITH,
    "HEADLIGHT": _HEADLIGHT,
    "KNEE": _KNEE,
}
"""For other renderers that should match this one."""

_SHADOW_SIZE = 768  # pixels
_SUN_DISTANCE = 60.0  # radii of the shadowed region
_TEXTURE_SIZE = 1024  # pixels
_LEVELS = 4096

_RAMP = np.linspace(0.0, 1.0, _LEVELS)
_TO_SRGB = np.rint(255 * np.where(_RAMP < 0.0031308, 12.92 * _RAMP, 1.055 * _RAMP ** (1 / 2.4) - 0.055))
_TO_LINEAR = np.interp(np.arange(256), _TO_SRGB, _RAMP)


def at_rest(meshes: Sequence[Mesh], offset: Floats | float = 0.0) -> list[Placed]:
    """Meshes as they are, moved by `offset`."""
    return [(mesh, mesh.vertices + offset, mesh.normals) for mesh in meshes]


def picture(
    placed: Sequence[Placed],
    camera: Camera,
    size: tuple[int, int],
    *,
    samples: int = 3,
    backdrop: Sequence[Mesh] = (),
) -> Image.Image:
    """What `camera` sees, `size` pixels wide and high, from `samples` × `samples` rays a pixel.

    Shadows are drawn only near the camera's target, so a distant `backdrop` casts none.
    """
    casters = sum(len(mesh.faces) for mesh, _, _ in placed)
    placed = [*placed, *at_rest(backdrop)]
    width, height = size[0] * samples, size[1] * samples
    vertices, faces = join((points, mesh.faces) for mesh, points, _ in placed)
    normals = np.concatenate([surface_normals(*one) for one in placed])
    uvs = np.concatenate([np.zeros((len(p), 2)) if m.uvs is None else m.uvs for m, p, _ in placed])
    owners = np.repeat(np.arange(len(placed)), [len(mesh.faces) for mesh, _, _ in placed])
    skins = (uvs, owners, *_paints([mesh.material for mesh, _, _ in placed]))

    projection = camera.projection(width, height)
    points = (vertices - camera.eye) @ projection.T
    seen, _ = rasterise(points, faces, skins, width, height)
    rays = np.ascontiguousarray(np.linalg.inv(projection).T)
    shadow = _shadow_map(vertices, normals, faces[:casters], skins, camera, max(1.0, width / height))
    return Image.fromarray(_shade(seen, samples, rays, (points, faces, normals), skins, shadow))


def surface_normals(mesh: Mesh, vertices: Floats, normals: Floats | None) -> Floats:
    return vertex_normals(vertices, mesh.faces) if normals is None or not normals.any() else normals


def _shadow_map(
    vertices: Floats, normals: Floats, faces: Ints, skins: Skins, camera: Camera, aspect: float
) -> tuple[Floats, Floats, float]:
    """Each vertex as the sun sees it, one over the depth of what it sees, and a texel's width in metres."""
    radius = 1.5 * aspect * camera.radius()
    eye = camera.target + _SUN_DISTANCE * radius * unit(_SUN_DIRECTION)
    sun = Camera(eye, camera.target, field_of_view=2.0 * math.atan(1.0 / _SUN_DISTANCE))
    projection, texel = sun.projection(_SHADOW_SIZE, _SHADOW_SIZE).T, 2.0 * radius / _SHADOW_SIZE
    _, nearness = rasterise((vertices - eye) @ projection, faces, skins, _SHADOW_SIZE, _SHADOW_SIZE)
    # Looking up a point just off the surface keeps it from shadowing itself.
    return (vertices + 1.5 * texel * normals - eye) @ projection, nearness, texel


def _paints(materials: list[Material]) -> tuple[Floats, Bytes]:
    """The last two of `Skins`."""
    rows, texels, start = [], [], 0
    for material in materials:
        texture = _texture(material.textures.get("color", b""))
        gloss = (1.0 - material.roughness) ** 2
        cut_out = material.alpha_mode != "OPAQUE" and texture[..., 3].min() < 255
        rows.append((*material.color[:3], gloss, start, texture.shape[1], texture.shape[0], cut_out))
        texels.append(texture.reshape(-1, 4))
        start += len(texels[-1])
    return np.array(rows, dtype=np.float64), np.concatenate(texels)


@lru_cache(maxsize=32)
def _texture(file: bytes) -> Bytes:
    if file:
        try:
            with Image.open(io.BytesIO(file), formats=("PNG", "JPEG", "WEBP")) as image:
                shrunk = -(-max(image.size) // _TEXTURE_SIZE)  # Band by band, or clear texels turn black.
                return np.dstack([np.asarray(band.reduce(shrunk)) for band in image.convert("RGBA").split()])
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            warnings.warn("A colour texture cannot be read, so it is left out.", InputWarning, stacklevel=2)
    return np.full((1, 1, 4), 255, np.uint8)


@kernel
def _shade(
    seen: NDArray[np.int32],
    samples: int,
    rays: Floats,
    surfaces: tuple[Floats, Ints, Floats],
    skins: Skins,
    shadow: tuple[Floats, Floats, float],
) -> Bytes:
    """sRGB pixels. Each face is lit once for each pixel that it shows in, and weighed by its samples."""
    (points, faces, normals), (_, owners, paints, texels) = surfaces, skins
    sunward, nearness, texel = shadow
    out = np.empty((seen.shape[0] // samples, seen.shape[1] // samples, 3), np.uint8)
    for y in range(out.shape[0]):
        for x in range(out.shape[1]):
            total, colour, last = vec.ZERO, vec.ZERO, -2
            for sample in range(samples * samples):
                row, column = y * samples + sample // samples, x * samples + sample % samples
                face = int(seen[row, column])
                if face != last:
                    last, pixel = face, (column + 0.5, row + 0.5, 1.0)
                    ray = vec.unit(_mix(rays, (0, 1, 2), pixel))
                    colour = vec.lerp(_HORIZON, _ZENITH, vec.clamp(2.5 * ray[1], 0.0, 1.0))
                    if face >= 0:
                        a, b, c = edges(points, faces, face)
                        weights = vec.dot(a, pixel), vec.dot(b, pixel), vec.dot(c, pixel)
                        weights = vec.scale(weights, 1.0 / (weights[0] + weights[1] + weights[2]))
                        corners, paint = (faces[face, 0], faces[face, 1], faces[face, 2]), owners[face]
                        albedo = _albedo(paints, paint, texels, texel_at(skins, faces, face, weights))
                        sun = _sunlight(_mix(sunward, corners, weights), nearness, texel)
                        normal = vec.unit(_mix(normals, corners, weights))
                        colour = _lit(albedo, paints[paint, GLOSS], normal, ray, sun)
                total = vec.add(total, colour)
            for channel in range(3):
                level = total[channel] / (samples * samples)
                over = max(level - _KNEE, 0.0) / (1.0 - _KNEE)
                level = min(level, _KNEE) + (1.0 - _KNEE) * over / (1.0 + over) if level > 0.0 else 0.0
                out[y, x, channel] = _TO_SRGB[int(level * (_LEVELS - 1) + 0.5)]
    return out


@kernel
def _mix(rows: Floats, corners: tuple[int, int, int], weights: Vec) -> Vec:
    mixed = vec.step(vec.scale(vec.at(rows, corners[0]), weights[0]), vec.at(rows, corners[1]), weights[1])
    return vec.step(mixed, vec.at(rows, corners[2]), weights[2])


@kernel
def _albedo(paints: Floats, paint: int, texels: Bytes, texel: int) -> Vec:
    return (
        paints[paint, 0] * _TO_LINEAR[texels[texel, 0]],
        paints[paint, 1] * _TO_LINEAR[texels[texel, 1]],
        paints[paint, 2] * _TO_LINEAR[texels[texel, 2]],
    )


@kernel
def _sunlight(point: Vec, nearness: Floats, texel: float) -> float:
    """The share of a patch two texels wide round `point` that the sun reaches."""
    x, y = point[0] / point[2], point[1] / point[2]
    if not (point[2] > 0.0 and min(x, y) >= 1.0 and max(x, y) < len(nearness) - 1.0):
        return 1.0
    column, row, own, lit = int(x), int(y), 1.0 / (point[2] - 1.5 * texel), 0.0
    across, down = (1.0 - x + column, 1.0, x - column), (1.0 - y + row, 1.0, y - row)
    for i in range(3):
        for j in range(3):
            if nearness[row + i - 1, column + j - 1] <= own:
                lit += down[i] * across[j]
    return 0.25 * lit


@kernel
def _lit(albedo: Vec, gloss: float, normal: Vec, ray: Vec, sun: float) -> Vec:
    facing = -vec.dot(normal, ray)
    if facing < -0.3:  # The back of a sheet. Normals near a smooth outline lean away by less.
        normal, facing = vec.scale(normal, -1.0), -facing
    sun *= max(vec.dot(normal, _SUN_DIRECTION), 0.0)
    light = vec.step(vec.lerp(_BOUNCE, _SKY, 0.5 + 0.5 * normal[1]), _SUN, sun)
    fill = _HEADLIGHT * max(facing, 0.0)
    shine = gloss * sun * max(vec.dot(normal, vec.unit(vec.sub(_SUN_DIRECTION, ray))), 0.0) ** 24 * 0.5
    return (
        albedo[0] * (light[0] + fill) + shine,
        albedo[1] * (light[1] + fill) + shine,
        albedo[2] * (light[2] + fill) + shine,
    )
