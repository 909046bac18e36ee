"""Finding which triangle each pixel sees, compiled.

Points are given as (column × depth, row × depth, depth). In those coordinates the three edge
functions of a triangle are linear across the picture even when it reaches behind the camera, so
nothing is cut up at the near plane, and their ratios are perspective-correct barycentric weights.
"""

import math

import numpy as np
from numpy.typing import NDArray

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.vec import Vec

NEAR = 0.02  # m: nothing closer to the camera is drawn
_HALF_OPAQUE = 128

Skins = tuple[Floats, Ints, Floats, NDArray[np.uint8]]
"""Each vertex's texture coordinates, each face's paint, a row for each paint, and all their RGBA texels."""
GLOSS, START, WIDTH, HEIGHT, CUT_OUT = range(3, 8)
"""A paint's columns, after its colour. The middle three are of its texture."""


@kernel
def texel_at(skins: Skins, faces: Ints, face: int, weights: Vec) -> int:
    """The index of the texel at the point of a face whose corners have these `weights`."""
    uvs, owners, paints, _ = skins
    i, j, k, paint = faces[face, 0], faces[face, 1], faces[face, 2], owners[face]
    start, width, height = int(paints[paint, START]), int(paints[paint, WIDTH]), int(paints[paint, HEIGHT])
    if width * height == 1:
        return start
    u = vec.dot(weights, (uvs[i, 0], uvs[j, 0], uvs[k, 0]))
    v = vec.dot(weights, (uvs[i, 1], uvs[j, 1], uvs[k, 1]))
    return start + math.floor(v * height) % height * width + math.floor(u * width) % width


@kernel
def edges(points: Floats, faces: Ints, face: int) -> tuple[Vec, Vec, Vec]:
    """For each corner, the vector whose product with (column, row, 1) is its weight over the depth."""
    a, b, c = vec.at(points, faces[face, 0]), vec.at(points, faces[face, 1]), vec.at(points, faces[face, 2])
    first = vec.cross(b, c)
    scale = 1.0 / vec.dot(a, first)
    return vec.scale(first, scale), vec.scale(vec.cross(c, a), scale), vec.scale(vec.cross(a, b), scale)


@kernel
def rasterise(
    points: Floats, faces: Ints, skins: Skins, width: int, height: int
) -> tuple[NDArray[np.int32], Floats]:
    """The nearest face at each pixel's centre (-1 for none), and one over its depth. Both sides count."""
    _, owners, paints, texels = skins
    seen, nearness = np.full((height, width), -1, np.int32), np.zeros((height, width))
    for face in range(len(faces)):
        top, bottom = 0.0, float(height)
        i, j, k = faces[face, 0], faces[face, 1], faces[face, 2]
        if min(points[i, 2], points[j, 2], points[k, 2]) > NEAR:
            rows = points[i, 1] / points[i, 2], points[j, 1] / points[j, 2], points[k, 1] / points[k, 2]
            top, bottom = vec.clamp(min(rows), 0.0, bottom), vec.clamp(max(rows), 0.0, bottom)
        first_row, last_row = math.ceil(top - 0.5), math.floor(bottom - 0.5)
        if first_row > last_row:
            continue
        a, b, c = edges(points, faces, face)
        plane = vec.add(a, vec.add(b, c))
        if not math.isfinite(plane[0] + plane[1] + plane[2]):
            continue  # No area, or seen edge on.
        cut_out = paints[owners[face], CUT_OUT] > 0.0
        for row in range(first_row, last_row + 1):
            left, right = 0.0, float(width)
            for edge in (a, b, c):
                level = edge[1] * (row + 0.5) + edge[2]
                if edge[0] > 0.0:
                    left = max(left, -level / edge[0] - 1e-6)
                elif edge[0] < 0.0:
                    right = min(right, -level / edge[0] + 1e-6)
                elif level < 0.0:
                    right = -1.0
            if left > right:
                continue
            for column in range(math.ceil(left - 0.5), math.floor(right - 0.5) + 1):
                here = plane[0] * (column + 0.5) + plane[1] * (row + 0.5) + plane[2]
                if not nearness[row, column] < here < 1.0 / NEAR:
                    continue
                if cut_out:
                    pixel = column + 0.5, row + 0.5, 1.0
                    weights = vec.scale((vec.dot(a, pixel), vec.dot(b, pixel), vec.dot(c, pixel)), 1.0 / here)
                    if texels[texel_at(skins, faces, face, weights), 3] < _HALF_OPAQUE:
                        continue
                seen[row, column], nearness[row, column] = face, here
    return seen, nearness
