"""Small FBX files for tests, built object by object and written in either encoding."""

import base64
import struct
import zlib

import numpy as np

from cleansheet.formats.fbx.records import Record

SECOND = 46_186_158_000
CONSTANT, CONSTANT_NEXT, LINEAR, CUBIC, AUTOMATIC, WEIGHTED = 0x2, 0x102, 0x4, 0x408, 0x2108, 0x3000408
SQUARE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]


def record(name, *values, **fields):
    """A record whose children are the records among `values`, then one for each of `fields`."""
    children = [value for value in values if isinstance(value, Record)]
    children += [Record(key, [value]) for key, value in fields.items()]
    return Record(name, [value for value in values if not isinstance(value, Record)], children)


def floats(values):
    return np.array(values, np.float64).ravel()


def integers(values):
    return np.array(values, np.int32)


def layer_element(kind, mapping, reference="Direct", **arrays):
    return record(
        "LayerElement" + kind, 0, MappingInformationType=mapping, ReferenceInformationType=reference, **arrays
    )


def _properties(values):
    entries = [
        record("P", key.replace("Lcl", "Lcl "), "", "", "", *(value if isinstance(value, tuple) else [value]))
        for key, value in values.items()
    ]
    return record("Properties70", *entries)


class File:
    """A scene in metres at 10 fps, unless `settings` say otherwise."""

    def __init__(self, version=7400, header=(), **settings):
        self.version, self.header, self.objects, self.links = version, header, [], []
        self.settings = {"UnitScaleFactor": 100.0, "TimeMode": 14, "CustomFrameRate": 10.0} | settings

    def add(self, class_name, name="", kind="", *, to=None, drives="", parts=(), properties=None, **fields):
        number = len(self.objects) + 1
        label, table = f"{name}\0\1{class_name}", _properties(properties or {})
        self.objects.append(record(class_name, number, label, kind, table, *parts, **fields))
        if to is not None:
            self.link(number, to, drives)
        return number

    def link(self, source, target, drives=""):
        self.links.append(Record("C", ["OP", source, target, drives] if drives else ["OO", source, target]))

    def node(self, name, parent=0, kind="LimbNode", **properties):
        return self.add("Model", name, kind, to=parent, properties={"RotationActive": 1} | properties)

    def geometry(self, node, points=SQUARE, polygons=((0, 1, 2, 3),), parts=()):
        corners = integers([corner for *most, last in polygons for corner in (*most, ~last)])
        return self.add(
            "Geometry", "", "Mesh", to=node, parts=parts, Vertices=floats(points), PolygonVertexIndex=corners
        )

    def skin(self, geometry, clusters):
        """`clusters` maps each bone to its world matrix when bound and its weights by point."""
        skin = self.add("Deformer", "", "Skin", to=geometry)
        for bone, (world, weights) in clusters.items():
            arrays = {"Indexes": integers(list(weights)), "Weights": floats(list(weights.values()))}
            arrays |= {"Transform": floats(np.linalg.inv(world).T), "TransformLink": floats(world.T)}
            self.link(bone, self.add("Deformer", "", "Cluster", to=skin, **arrays))

    def texture(self, material, name, content=b"", drives="DiffuseColor"):
        texture = self.add("Texture", to=material, drives=drives, RelativeFilename=name)
        self.add("Video", "", "Clip", to=texture, RelativeFilename=name, Content=content)

    def take(self, name="take", start=0.0, stop=1.0):
        """The new take's first layer."""
        span = {"LocalStart": round(start * SECOND), "LocalStop": round(stop * SECOND)}
        self.stack = self.add("AnimationStack", name, properties=span)
        return self.layer()

    def layer(self, **properties):
        return self.add("AnimationLayer", to=self.stack, properties=properties)

    def curve(self, layer, node, channel, axis, keys, flags=LINEAR, slopes=(0, 0), weights=(3333, 3333)):
        """`keys` maps seconds to values. All keys share their flags, slopes and weights."""
        track = self.add("AnimationCurveNode", to=layer)
        self.link(track, node, channel.replace("Lcl", "Lcl "))
        self.add(
            "AnimationCurve",
            to=track,
            drives="d|" + axis,
            KeyTime=np.array([round(time * SECOND) for time in keys], np.int64),
            KeyValueFloat=np.array(list(keys.values()), np.float32),
            KeyAttrFlags=integers([flags]),
            KeyAttrDataFloat=np.frombuffer(struct.pack("<ffHHf", *slopes, *weights, 0), np.float32),
            KeyAttrRefCount=integers([len(keys)]),
        )

    def records(self):
        return [
            record("FBXHeaderExtension", *self.header, FBXVersion=self.version),
            record("GlobalSettings", _properties(self.settings)),
            record("Objects", *self.objects),
            record("Connections", *self.links),
        ]

    def binary(self):
        start = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", self.version)
        header = struct.Struct("<QQQB" if self.version >= 7500 else "<IIIB")
        return start + _binary(self.records(), len(start), header)

    def text(self):
        return ("; FBX project file\n" + "".join(map(_text, self.records()))).encode()


def _binary(records, at, header):
    data = b""
    for name, values, children in records:
        body = name.encode() + b"".join(map(_binary_value, values))
        start = at + len(data) + header.size + len(body)
        inside = _binary(children, start, header) if children else b""
        data += (
            header.pack(start + len(inside), len(values), len(body) - len(name), len(name)) + body + inside
        )
    return data + bytes(header.size)


def _binary_value(value):
    if isinstance(value, np.ndarray):
        code = {"float64": b"d", "float32": b"f", "int64": b"l", "int32": b"i"}[value.dtype.name]
        packed = len(value) > 8
        body = zlib.compress(value.tobytes()) if packed else value.tobytes()
        return code + struct.pack("<III", len(value), packed, len(body)) + body
    if isinstance(value, str | bytes):
        code, body = (b"S", value.encode()) if isinstance(value, str) else (b"R", value)
        return code + struct.pack("<I", len(body)) + body
    return struct.pack("<cq", b"L", value) if isinstance(value, int) else struct.pack("<cd", b"D", value)


def _text(item):
    name, values, children = item
    if name == "KeyAttrDataFloat":
        values = [value.view(np.int32) if isinstance(value, np.ndarray) else value for value in values]
    inside = " {\n" + "".join(map(_text, children)) + "}" if children else ""
    return f"{name}: {', '.join(map(_text_value, values))}{inside}\n"


def _text_value(value):
    if isinstance(value, np.ndarray):
        return f"*{len(value)} {{\n\ta: {','.join(map(str, value.tolist()))}\n}}"
    if isinstance(value, bytes):
        return f', "{base64.b64encode(value).decode()}"'
    if isinstance(value, str):
        return '"' + "::".join(reversed(value.replace('"', "&quot;").split("\0\1"))) + '"'
    return str(value)


def arm(**settings):
    """Two bones, a skinned square with a material, and a take in which the upper bone turns."""
    file, raised = File(**settings), np.eye(4)
    raised[1, 3] = 1.0
    lower = file.node("rig:Épaule")
    upper = file.node('Bip01 "Arm"', lower, LclTranslation=(0.0, 1.0, 0.0))
    mesh = file.node("Skin", kind="Mesh")
    parts = [
        layer_element("Normal", "ByVertice", Normals=floats([(0, 0, 1)] * 4)),
        layer_element(
            "UV", "ByPolygonVertex", "IndexToDirect", UV=floats([0, 0, 1, 1]), UVIndex=integers([0, 0, 1, 1])
        ),
    ]
    clusters = {lower: (np.eye(4), {0: 1.0, 3: 0.2}), upper: (raised, {2: 3.0, 3: 0.6})}
    file.skin(file.geometry(mesh, parts=parts), clusters)
    file.add("Material", "Shirt", to=mesh, properties={"DiffuseColor": (1.0, 0.5, 0.0), "DiffuseFactor": 0.5})
    file.curve(file.take("bend"), upper, "LclRotation", "Z", {0: 0, 1: 90}, WEIGHTED, (90, 90), (2000, 5000))
    return file
