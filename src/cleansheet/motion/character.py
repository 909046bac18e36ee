"""A skeleton with skinned meshes on it."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace

import numpy as np

from cleansheet.errors import InputError
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Floats, Ints, frozen
from cleansheet.geometry.jit import kernel
from cleansheet.motion.clip import Pose
from cleansheet.motion.skeleton import Skeleton, checked

_FELT = 0.02  # A smaller weight leaves a vertex under 6 cm behind in a dive of 3 m.


@dataclass(frozen=True, kw_only=True)
class Material:
    """A glTF metallic-roughness material."""

    name: str = ""
    color: tuple[float, float, float, float] = (0.8, 0.8, 0.8, 1.0)
    """Linear red, green, blue and alpha."""
    roughness: float = 0.8
    metallic: float = 0.0
    emissive: tuple[float, float, float] = (0.0, 0.0, 0.0)
    alpha_mode: str = "OPAQUE"
    double_sided: bool = False
    textures: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """PNG or JPEG files by use: color, normal, metallic_roughness, occlusion, emissive."""


@dataclass(frozen=True, eq=False, repr=False)
class Mesh:
    """Triangles of one material, each vertex bound to a few joints."""

    vertices: Floats
    """(vertices, 3), in the world, with the skeleton at rest."""
    faces: Ints
    """(triangles, 3), anticlockwise seen from outside."""
    joints: Ints
    """(vertices, influences): indices into the skeleton."""
    weights: Floats
    """(vertices, influences), each row summing to one."""
    _: KW_ONLY
    name: str = ""
    material: Material = field(default_factory=Material)
    normals: Floats | None = None
    uvs: Floats | None = None
    """(vertices, 2), from the picture's top left corner as in glTF."""
    inverse_binds: Floats | None = None
    """(skeleton's joints, 4, 4) from `vertices` to each joint's frame, if they were bound in another pose."""

    def __post_init__(self) -> None:
        count = len(self.vertices)
        faces, joints = frozen(self.faces, np.int64), frozen(self.joints, np.int64)
        if faces.ndim != 2 or faces.shape[1] != 3 or (faces < 0).any() or (faces >= count).any():
            raise InputError(f"Mesh {self.name!r} has a face that is not three of its {count} vertices.")
        if joints.ndim != 2 or len(joints) != count:
            raise InputError(f"Mesh {self.name!r} needs one row of joints for each vertex.")
        self.__dict__.update(
            vertices=checked("vertices", self.vertices, (count, 3)),
            faces=faces,
            joints=joints,
            weights=checked("weights", self.weights, joints.shape),
            normals=None if self.normals is None else checked("normals", self.normals, (count, 3)),
            uvs=None if self.uvs is None else checked("uvs", self.uvs, (count, 2)),
            inverse_binds=None if self.inverse_binds is None else frozen(self.inverse_binds),
        )


@dataclass(frozen=True, eq=False, repr=False)
class Character:
    """What is drawn: meshes that follow a skeleton."""

    skeleton: Skeleton
    meshes: tuple[Mesh, ...]
    _: KW_ONLY
    name: str = ""
    original: object = None
    """The glTF document that he was read from, into which he is written back unless he has been changed."""

    def __post_init__(self) -> None:
        count = len(self.skeleton)
        for mesh in self.meshes:
            if (mesh.joints < 0).any() or (mesh.joints >= count).any():
                raise InputError(f"Mesh {mesh.name!r} is bound to a joint that its skeleton lacks.")
            if mesh.inverse_binds is not None:
                checked("inverse_binds", mesh.inverse_binds, (count, 4, 4))
        object.__setattr__(self, "meshes", tuple(self.meshes))

    def __repr__(self) -> str:
        return f"Character({self.name!r}, {len(self.skeleton)} joints, {len(self.meshes)} meshes)"


def matrices(positions: Floats, rotations: Floats) -> Floats:
    """Rigid transforms as (..., 4, 4) matrices that act on column vectors."""
    result = np.zeros((*positions.shape[:-1], 4, 4))
    result[..., :3, :3], result[..., :3, 3], result[..., 3, 3] = (
        quaternions.to_matrix(rotations),
        positions,
        1.0,
    )
    return result


def inverse_binds(mesh: Mesh, skeleton: Skeleton) -> Floats:
    """(joints, 4, 4): from the mesh's vertices to each joint's frame."""
    if mesh.inverse_binds is not None:
        return mesh.inverse_binds
    return np.linalg.inv(matrices(*skeleton.rest_transforms())).astype(np.float64)


def fleshed(character: Character) -> Character:
    """The character with his skeleton's `flesh` measured, which tells bones from controls."""
    skeleton = character.skeleton
    if skeleton.flesh is not None or not character.meshes:
        return character
    world, moved = matrices(*skeleton.rest_transforms()), dict[int, list[Floats]]()
    for mesh in character.meshes:
        palette = world @ inverse_binds(mesh, skeleton)
        for joint in np.unique(mesh.joints[mesh.weights > _FELT]).tolist():
            weights = np.where(mesh.joints == joint, mesh.weights, 0.0).sum(axis=1)
            points = mesh.vertices[weights > 0.5 * weights.max()]
            moved.setdefault(joint, []).append(points @ palette[joint, :3, :3].T + palette[joint, :3, 3])
    flesh = {}
    for joint, parts in moved.items():
        points = np.concatenate(parts)
        centre = 0.5 * (points.min(axis=0) + points.max(axis=0))
        local = (centre - world[joint, :3, 3]) @ world[joint, :3, :3]
        flesh[skeleton.names[joint]] = frozen([*local, np.linalg.norm(points - centre, axis=1).max()])
    return replace(character, skeleton=replace(skeleton, flesh=flesh))


def skin(character: Character, pose: Pose, *, scales: Floats | None = None) -> list[tuple[Floats, Floats]]:
    """Each mesh's world vertices and normals (zero where it has none) in `pose`, by linear blend skinning.

    `scales` (joints, 3) is one frame of `Clip.scales`.
    """
    if len(pose.skeleton) != len(character.skeleton):
        raise InputError("The pose is for another skeleton than the character's. Retarget it first.")
    world = matrices(*pose.world_transforms())
    if scales is not None:
        world[:, :3, :3] *= scales[:, None, :]
    posed = []
    for mesh in character.meshes:
        normals = frozen(np.zeros_like(mesh.vertices)) if mesh.normals is None else mesh.normals
        palette = world @ inverse_binds(mesh, character.skeleton)
        posed.append(_blend(palette, mesh.vertices, normals, mesh.joints, mesh.weights))
    return posed


@kernel
def _blend(
    palette: Floats, vertices: Floats, normals: Floats, joints: Ints, weights: Floats
) -> tuple[Floats, Floats]:
    moved, turned = np.zeros(vertices.shape), np.zeros(vertices.shape)
    for v in range(len(vertices)):
        for slot in range(joints.shape[1]):
            joint, weight = joints[v, slot], weights[v, slot]
            for row in range(3):
                moved[v, row] += weight * palette[joint, row, 3]
                for column in range(3):
                    moved[v, row] += weight * palette[joint, row, column] * vertices[v, column]
                    turned[v, row] += weight * palette[joint, row, column] * normals[v, column]
        size = np.sqrt(turned[v, 0] ** 2 + turned[v, 1] ** 2 + turned[v, 2] ** 2)
        for row in range(3):
            turned[v, row] /= max(size, 1e-12)
    return moved, turned
