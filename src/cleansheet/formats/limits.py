"""How much a file may ask for. Readers check a size here before they allocate it."""

import zlib
from dataclasses import dataclass

from cleansheet.errors import InputError
from cleansheet.files import MAX_FILE_BYTES, PathLike


@dataclass(frozen=True)
class Limit:
    """The most of something that one file may hold."""

    what: str
    most: int
    cure: str

    def check(self, count: float, source: PathLike) -> None:
        """Refuse `count` if it is negative, too large or not a number. `source` names the file."""
        if not count >= 0:
            raise InputError(f"{source} claims {count} {self.what}, so it is damaged. Export it again.")
        if count > self.most:
            shown = f"{count:,.0f}" if count < 1e15 else "far too many"
            raise InputError(f"{source} has {shown} {self.what} and the limit is {self.most:,}. {self.cure}")


FILE_BYTES = Limit("bytes", MAX_FILE_BYTES, "Split it.")
DECOMPRESSED_BYTES = Limit("bytes once unpacked", 2 << 30, "Split it.")
JOINTS = Limit("joints", 4096, "Export only the character's deforming bones.")
NODES = Limit("nodes", 100_000, "Export the character without the scene around it.")
NESTING = Limit("levels of nesting", 512, "Export it again with a flatter hierarchy.")
FRAMES = Limit("frames", 2_000_000, "Split it, or lower --fps for glTF or FBX.")
# An hour at 120 fps is 432,000 frames: this allows it for 115 joints, in 2.8 GB.
JOINT_FRAMES = Limit("joint poses (frames × joints)", 50_000_000, "Split it, or lower --fps for glTF or FBX.")
TAKES = Limit("animations", 4096, "Split it.")
VERTICES = Limit("vertices", 10_000_000, "Export a lighter mesh.")
TRIANGLES = Limit("triangles", 20_000_000, "Export a lighter mesh.")


def check_motion(frames: float, joints: int, source: PathLike) -> None:
    """Refuse a motion that is too large. With several takes, `frames` is their total."""
    JOINTS.check(joints, source)
    FRAMES.check(frames, source)
    JOINT_FRAMES.check(frames * joints, source)


def inflate(data: bytes | memoryview, size: int, source: PathLike) -> bytes:
    """The `size` bytes that a zlib stream claims to hold. No more than that is ever unpacked."""
    DECOMPRESSED_BYTES.check(size, source)
    try:
        unpacked = zlib.decompressobj().decompress(data, size + 1)
    except zlib.error as error:
        raise InputError(f"{source} has compressed data that is damaged. Export it again.") from error
    if len(unpacked) != size:
        raise InputError(f"{source} has compressed data of another size than it claims. Export it again.")
    return unpacked
