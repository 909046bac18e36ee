"""Polygons, their normals and texture coordinates, and the skin that ties them to bones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cleansheet.formats import limits
from cleansheet.formats.fbx.records import SOURCE, Record, damaged
from cleansheet.formats.fbx.scene import Item, Scene
from cleansheet.geometry.arrays import Floats, Ints
from cleansheet.motion.character import Material, Mesh
from cleansheet.motion.props import normalised_weights

MESHES = limits.Limit("meshes", 4096, "Export the character without the scene around it.")
BINDS = limits.Limit("bind matrices (meshes × joints)", 2_000_000, MESHES.cure)
WEIGHTS = limits.Limit("skin weights", 8 * limits.VERTICES.most, "Export a lighter mesh.")
MAX_INFLUENCES = 16
"""A vertex keeps this many of its strongest bones. Game engines use four or eight."""


@dataclass(frozen=True, eq=False)
class Shape:
    """A node's geometry, and the clusters of its skin by their bones."""

    model: Item
    geometry: Record
    clusters: Mapping[Item, Record]


def find_shapes(models: Sequence[Item]) -> list[Shape]:
    """The meshes on `models`. Nodes may share a geometry, so it is counted each time that it is used."""
    shapes: list[Shape] = []
    vertices = corners = weights = parts = 0
    for model in models:
        geometry = next((item for item in model.sources("Geometry") if item.kind == "Mesh"), None)
        if geometry is None:
            continue
        skin = next((item for item in geometry.sources("Deformer") if item.kind == "Skin"), None)
        clusters = {
            bone: cluster.record
            for cluster in (skin.sources("Deformer") if skin else ())
            for bone in cluster.sources("Model")[:1]
        }
        if len(geometry.record.child("PolygonVertexIndex").array()):
            shapes.append(Shape(model, geometry.record, clusters))
        parts += max(len(model.sources("Material")), 1)
        vertices += len(geometry.record.child("Vertices").array()) // 3
        corners += len(geometry.record.child("PolygonVertexIndex").array())
        weights += sum(len(cluster.child("Indexes").array()) for cluster in clusters.values())
        MESHES.check(parts, SOURCE)
        limits.VERTICES.check(vertices, SOURCE)
        limits.TRIANGLES.check(corners // 3, SOURCE)
        WEIGHTS.check(weights, SOURCE)
    return shapes


def bind_pose(scene: Scene, shapes: Sequence[Shape]) -> dict[Item, Floats]:
    """Nodes' world matrices when the skins were bound. A cluster outranks the file's list of poses."""
    if not any(shape.clusters for shape in shapes):
        return {}
    records = {
        scene.items[number]: entry.child("Matrix")
        for pose in scene.every("Pose")
        for entry in pose.record.every("PoseNode")
        if pose.kind == "BindPose" and (number := entry.child("Node").integer() or 0) in scene.items
    }
    for shape in reversed(shapes):
        records |= {bone: cluster.child("TransformLink") for bone, cluster in shape.clusters.items()}
    return {model: record.matrix() for model, record in records.items() if record.values}


def influences(shape: Shape, joints: Sequence[int], *, fallback: int) -> tuple[Ints, Floats]:
    """Joints and weights (points, n), given each cluster's joint. A point in none follows `fallback`."""
    count = len(shape.geometry.child("Vertices").array()) // 3
    columns = [(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))]
    for joint, (bone, cluster) in zip(joints, shape.clusters.items(), strict=True):
        points, weights = cluster.child("Indexes").integers(), cluster.child("Weights").floats()[:, 0]
        if len(points) != len(weights) or (points < 0).any() or (points >= count).any():
            raise damaged(f"the skin weights of {bone.name!r} do not fit mesh {shape.model.name!r}")
        columns.append((points, np.full(len(points), joint), weights))
    points, bones, weights = (np.concatenate(column) for column in zip(*columns, strict=True))
    order = np.lexsort((-weights, points))
    ranks = np.arange(len(points)) - np.searchsorted(points[order], points[order])
    order, ranks = order[ranks < MAX_INFLUENCES], ranks[ranks < MAX_INFLUENCES]
    size = (count, ranks.max(initial=0) + 1)
    table, shares = np.zeros(size, np.int64), np.zeros(size)
    table[points[order], ranks], shares[points[order], ranks] = bones[order], weights[order]
    return normalised_weights(table, shares, fallback=fallback)


def split(shape: Shape, joints: Ints, weights: Floats, materials: Sequence[Material]) -> Iterator[Mesh]:
    """A triangle mesh for each material of a shape, in the geometry's own frame."""
    geometry, name = shape.geometry, shape.model.name
    positions, marked = geometry.child("Vertices").floats(3), geometry.child("PolygonVertexIndex").integers()
    last = marked < 0  # A polygon's last corner is stored with its bits inverted.
    points = np.where(last, ~marked, marked)
    polygons: Ints = np.cumsum(last) - last
    if points.max() >= len(positions) or not last[-1]:
        raise damaged(f"the polygons of mesh {name!r} do not fit its vertices")
    rows = {
        "ByPolygonVertex": np.arange(len(points)),
        "ByPolygon": polygons,
        "AllSame": np.zeros_like(points),
    } | dict.fromkeys(("ByVertice", "ByVertex", "ByControlPoint"), points)
    normals = _at_corners(geometry.child("LayerElementNormal"), "Normals", 3, rows)
    uvs = _at_corners(geometry.child("LayerElementUV"), "UV", 2, rows)
    slots = _at_corners(geometry.child("LayerElementMaterial"), "Materials", 1, rows)
    triangles = _triangles(positions[points], polygons)
    chosen = np.zeros(len(triangles)) if slots is None else slots[triangles[:, 0], 0]
    chosen = np.where((chosen >= 0) & (chosen < len(materials)), chosen, 0).astype(np.int64)
    # Corners become one vertex where they share a point, a normal and a place in the texture.
    traits = np.column_stack([points, *(part for part in (normals, uvs) if part is not None)])
    # Rows are compared as bytes, and big-endian ones sort in the order of the file's points.
    traits = np.ascontiguousarray(traits, ">f8").view(f"V{8 * traits.shape[1]}")[:, 0]
    for slot in np.unique(chosen):
        corners = triangles[chosen == slot].ravel()
        _, first, faces = np.unique(traits[corners], return_index=True, return_inverse=True)
        kept = corners[first]
        yield Mesh(
            positions[points[kept]],
            faces.reshape(-1, 3),
            joints[points[kept]],
            weights[points[kept]],
            name=name,
            material=materials[slot] if materials else Material(),
            normals=None if normals is None else normals[kept],
            uvs=None if uvs is None else uvs[kept] * (1.0, -1.0) + (0.0, 1.0),
        )


def _at_corners(layer: Record, name: str, width: int, rows: Mapping[str, Ints]) -> Floats | None:
    """A layer's values (corners, `width`), or None if it has none that fit: the mesh is usable without."""
    values = np.nan_to_num(layer.child(name).array().astype(np.float32), posinf=0.0, neginf=0.0)
    chosen = rows.get(layer.child("MappingInformationType").text())
    if chosen is None or len(values) % width:
        return None
    index = layer.child(name + "Index").integers()
    if len(index) and layer.child("ReferenceInformationType").text() != "Direct":
        if chosen.max() >= len(index):
            return None
        chosen = np.maximum(index[chosen], 0)  # -1 marks a corner that was never mapped.
    if chosen.max() >= len(values) // width:
        return None
    return values.astype(np.float64).reshape(-1, width)[chosen]


def _triangles(positions: Floats, polygons: Ints) -> Ints:
    """Corner indices (triangles, 3). Each polygon is a fan from its most hollow corner, if it has one."""
    sizes = np.bincount(polygons)
    starts = np.cumsum(sizes) - sizes
    start, size = starts[polygons], sizes[polygons]
    place = np.arange(len(polygons)) - start
    following, previous = positions[start + (place + 1) % size], positions[start + (place - 1) % size]
    facing = np.add.reduceat(np.cross(positions - positions[start], following - positions[start]), starts)
    bulge = np.einsum("ij,ij->i", np.cross(positions - previous, following - positions), facing[polygons])
    hub = (np.lexsort((np.minimum(bulge, 0.0), polygons))[starts] - starts)[polygons]
    fans: Ints = start[:, None] + np.column_stack((hub, hub + place - 1, hub + place)) % size[:, None]
    return fans[place >= 2]
