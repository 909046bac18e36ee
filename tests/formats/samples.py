"""Small valid files and motions for the tests of the readers and writers."""

import base64
import io
import json
from dataclasses import replace

import numpy as np
from PIL import Image

from cleansheet.geometry import quaternions
from cleansheet.motion import Character, Clip, Material, Mesh, Skeleton
from cleansheet.motion.humanoid import standard_skeleton

BVH = """HIERARCHY
ROOT Hips
{
  OFFSET 0.0 0.0 0.0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Spine
  {
    OFFSET 0.0 20.5 0.0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0.0 30.0 0.0
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.0333333
0.0 90.0 0.0 0.0 0.0 0.0 0.0 0.0 0.0
1.5 90.0 -7.5 90.0 0.0 0.0 -0.5 1.0 0.0000004
3.0 91.0 -15.0 10.0 20.0 30.0 40.0 50.0 60.0
"""

ASF = """# A leg
:version 1.10
:units
  length 0.0254
  angle deg
:root
  order TX TY TZ RX RY RZ
  axis XYZ
  position 0 0 0
  orientation 0 0 0
:bonedata
  begin
    id 1
    name thigh
    direction 0 -1 0
    length 0.5
    axis 0 90 0 XYZ
    dof rx rz
    limits (-160.0 20.0)
           (-70.0 70.0)
  end
  begin
    id 2
    name shin
    direction 0 -1 0
    length 0.4
    axis 0 0 0 XYZ
    dof rx
  end
:hierarchy
  begin
    root thigh
    thigh shin
  end
"""

AMC = """#!OML:ASF C:\\capture\\Anna.ASF
:FULLY-SPECIFIED
:DEGREES
1
root 0.0 1.0 0.0 0.0 0.0 0.0
thigh 0.0 0.0
shin 0.0
2
root 0.5 1.0 0.0 0.0 0.0 0.0
thigh 90.0 0.0
shin 10.5
3
root 0.0 1.0 0.0 90.0 90.0 0.0
thigh 0.0 0.0
shin 20.0
"""


def save(folder, name, content):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def png():
    file = io.BytesIO()
    Image.new("RGB", (2, 2), "red").save(file, "PNG")
    return file.getvalue()


def standing(height=1.8, frames=10):
    """A person swaying on the floor."""
    skeleton = standard_skeleton(height)
    turns = np.random.default_rng(0).normal(0.0, 0.01, (frames, len(skeleton), 3))
    return Clip.from_root(
        skeleton, skeleton.offsets[0], quaternions.from_rotvec(turns), fps=30.0, name="sway"
    )


def tangle(seed=0, frames=7, fps=30.0):
    """Any motion at all: two roots, rest rotations, awkward names and joints that slide."""
    random = np.random.default_rng(seed)
    names = ["mixamorig:Hips", "Bip01 Spine", "Jambe.G é", "Head_End", "Armature", "{odd}"]

    def turns(*shape):
        return quaternions.from_rotvec(random.normal(0.0, 2.0, (*shape, 3)))

    offsets, tips = random.normal(0.0, 0.3, (6, 3)), np.zeros((6, 3))
    tips[3] = (0.0, 0.2, 0.1)
    skeleton = Skeleton(names, [-1, 0, 0, 1, -1, 2], offsets, rotations=turns(6), tips=tips)
    moves = offsets + random.normal(0.0, 1.0, (frames, 6, 3)) * np.array([1, 0, 0.1, 0, 0, 0])[:, None]
    return Clip(skeleton, moves, turns(frames, 6), fps=fps, name=f"take {seed}")


def dressed(skeleton):
    """A textured mesh with five influences, some repeated, and a plain one bound in another pose."""
    random = np.random.default_rng(1)
    weights = random.random((6, 5))
    skin = Mesh(
        random.normal(size=(6, 3)),
        [[0, 1, 2], [3, 4, 5]],
        random.integers(0, len(skeleton), (6, 5)),
        weights / weights.sum(axis=1, keepdims=True),
        name="Body",
        material=Material(name="Kit", color=(0.1, 0.2, 0.3, 1.0), textures={"color": png()}),
        normals=np.tile([0.0, 1.0, 0.0], (6, 1)),
        uvs=random.random((6, 2)),
    )
    binds = np.tile(np.eye(4), (len(skeleton), 1, 1))
    hair = replace(skin, name="Hair", material=Material(), uvs=None, normals=None, inverse_binds=binds)
    return Character(skeleton, (skin, hair))


def gap(one, other):
    """The furthest that any joint of `one` is from its namesake in `other`, in metres."""
    assert sorted(one.skeleton.names) == sorted(other.skeleton.names)
    order = [other.skeleton.index(name) for name in one.skeleton.names]
    assert len(one) == len(other)
    return np.linalg.norm(one.world_positions() - other.world_positions()[:, order], axis=2).max()


class Gltf:
    """A glTF file put together by hand, apart from our writer."""

    def __init__(self, *nodes):
        self.json = {"asset": {"version": "2.0"}, "nodes": list(nodes), "bufferViews": [], "accessors": []}
        self.data = b""

    def view(self, array, **more):
        data = array.tobytes()
        self.json["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data), **more}
        )
        self.data += data + bytes(-len(data) % 4)
        return len(self.json["bufferViews"]) - 1

    def accessor(self, values, kind="f4", **more):
        rows = np.array(values, kind).reshape(len(values), -1)
        item = {
            "bufferView": self.view(rows),
            "componentType": {"f4": 5126, "u1": 5121, "i2": 5122, "u2": 5123}[kind],
            "count": len(rows),
            "type": {1: "SCALAR", 16: "MAT4"}.get(rows.shape[1], f"VEC{rows.shape[1]}"),
        }
        self.json["accessors"].append({k: v for k, v in (item | more).items() if v is not None})
        return len(self.json["accessors"]) - 1

    def animate(self, node, path, times, values, interpolation="LINEAR", name="", **more):
        sampler = {"input": self.accessor(times), "output": self.accessor(values, **more)}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        animation = {
            "name": name,
            "samplers": [sampler | {"interpolation": interpolation}],
            "channels": [channel],
        }
        self.json.setdefault("animations", []).append(animation)
        return self

    def mesh(self, attributes=None, **primitive):
        attributes = {"POSITION": self.accessor(np.eye(3))} | (attributes or {})
        self.json["meshes"] = [{"primitives": [{"attributes": attributes, **primitive}]}]
        return self

    def save(self, folder, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        whole = self.json | {"buffers": [{"byteLength": len(self.data), "uri": uri}]}
        return save(folder, "model.gltf", json.dumps(whole))
