"""Writing BVH, in centimetres with Y up."""

import numpy as np

from cleansheet.formats.bvh.header import OWN_OFFSET_DECIMALS, OWN_TIME_DECIMALS
from cleansheet.formats.nodes import parents_first, unique_names
from cleansheet.geometry import quaternions
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.motion.clip import Clip
from cleansheet.motion.skeleton import Skeleton

_CENTIMETRES = 100.0
_STILL = 1e-6  # m. A joint that strays no further from its offset needs no position channels.
_ORDER = "ZXY"
_MOVES = "Xposition Yposition Zposition "
_TURNS = " ".join(f"{axis}rotation" for axis in _ORDER)


def encode_bvh(clip: Clip) -> bytes:
    """`clip` as a BVH file. Joints are listed depth first, as the format requires."""
    skeleton = clip.skeleton
    order = parents_first(skeleton.parents.tolist(), f"Clip {clip.name!r}")
    roots = skeleton.parents < 0
    # BVH has no rest rotations, so each joint's frame is turned to lie along the world's axes at rest.
    rest = skeleton.rest_transforms()[1]
    above = np.where(roots[:, None], quaternions.identity(), rest[skeleton.parents])
    turns = quaternions.multiply(quaternions.multiply(above, clip.rotations), quaternions.inverse(rest))
    degrees = _continuous(np.degrees(quaternions.to_euler(_ORDER, turns)))
    moves = _CENTIMETRES * quaternions.rotate(above, clip.translations)
    moving = roots | (np.abs(clip.translations - skeleton.offsets).max(axis=(0, 2)) > _STILL)
    offsets = _CENTIMETRES * quaternions.rotate(above, skeleton.offsets)
    tips = _CENTIMETRES * quaternions.rotate(rest, skeleton.tips)

    lines = ["HIERARCHY", *_hierarchy(skeleton, order, offsets, tips, moving), "MOTION"]
    lines += [f"Frames: {len(clip)}", f"Frame Time: {1.0 / clip.fps:.{OWN_TIME_DECIMALS}f}"]
    rows = np.hstack([part[:, j] for j in order for part in ((moves, degrees) if moving[j] else (degrees,))])
    layout = " ".join(["%.5f"] * rows.shape[1])
    lines += [layout % tuple(row.tolist()) for row in rows.round(5) + 0.0]
    return "\n".join([*lines, ""]).encode(errors="replace")


def _hierarchy(
    skeleton: Skeleton, order: list[int], offsets: Floats, tips: Floats, moving: Bools
) -> list[str]:
    names = unique_names(" ".join(name.splitlines()).strip() for name in skeleton.names)
    parents = skeleton.parents.tolist()
    lines, inside, forks = list[str](), list[int](), set(parents)

    def add(*new: str) -> None:
        lines.extend("\t" * len(inside) + line for line in new)

    def close_to(parent: int) -> None:
        while inside and inside[-1] != parent:
            inside.pop()
            add("}")

    for joint in order:
        close_to(parents[joint])
        add(f"{'JOINT' if inside else 'ROOT'} {names[joint]}", "{")
        inside.append(joint)
        add(
            _offset(offsets[joint]),
            f"CHANNELS 6 {_MOVES}{_TURNS}" if moving[joint] else f"CHANNELS 3 {_TURNS}",
        )
        if joint not in forks:
            add("End Site", "{", "\t" + _offset(tips[joint]), "}")
    close_to(-1)
    return lines


def _offset(point: Floats) -> str:
    return "OFFSET " + " ".join(f"{value:z.{OWN_OFFSET_DECIMALS}f}" for value in point)


def _continuous(degrees: Floats) -> Floats:
    """The same rotations (frames, joints, 3) without jumps, for programs that interpolate the angles."""
    twin = degrees * (1.0, -1.0, 1.0) + 180.0  # Every rotation has two sets of angles.

    def distance(a: Floats, b: Floats) -> Floats:
        return np.asarray(np.abs((a - b + 180.0) % 360.0 - 180.0).sum(axis=2))

    swaps = distance(twin[1:], degrees[:-1]) < distance(degrees[1:], degrees[:-1])
    swapped = np.vstack([np.zeros((1, degrees.shape[1]), np.bool_), np.cumsum(swaps, axis=0) % 2 == 1])
    return np.asarray(np.unwrap(np.where(swapped[..., None], twin, degrees), period=360.0, axis=0))
