"""What is prepared for one keeper and only read in play: his body, his saves and his character.

It is one block of bytes, which is also the file `keeper.bin`: a `Header`, and the tables that it points to.
`keeper.prepare.packing` writes it.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cleansheet.editing.self_collision import Capsules
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import inlined_kernel
from cleansheet.geometry.records import Bytes, Flags, Record, Vector, table
from cleansheet.motion import humanoid as h
from cleansheet.runtime import techniques
from cleansheet.synthesis import gait_cycles

MAGIC = int.from_bytes(b"CSKEEPER", "little")
VERSION = 1
CHECKED_FROM = 24
"""The byte after `Header.checksum`."""
DOUBLE, INTEGER = np.dtype(np.float64), np.dtype(np.int64)

WARP, THESIS, PHYSICS = range(3)

TRACK_SAMPLES = 24
CENTRE, POCKET, SHOULDER = range(3)
"""Rows of `Zone.tracks`: the centre of mass, where the ball belongs, and the first of two shoulders."""

# The six parts of an edit to a reference save.
ANGLE = 0
"""Launch angle: radians about +Z by which the body and its take-off velocity turn."""
ACROSS = 1
"""Root position and the ball-side foot's placement: metres along +X."""
UP = 2
"""Root position: metres along +Y."""
SPEED = 3
"""Take-off speed: m/s added along the take-off velocity."""
SPRING = 4
"""Take-off speed: m/s added upward."""
HANG = 5
"""Seconds longer in the air before the ball is met."""
EDITS = 6

GRIPS = 12
"""Steps in which the fingers close."""


class BodyModel(Record):
    """His standard skeleton, without fingers, and what hangs on it. Points are in their joint's frame."""

    offsets: Annotated[Floats, h.BODY, 3]
    capsules: Capsules
    floors: Annotated[Floats, h.BODY, 4]
    """As `editing.ground.floors`."""
    masses: Annotated[Floats, h.BODY, 4]
    """As `motion.mass.segment_masses`."""
    pockets: Annotated[Floats, 2, 3]
    """The centre of a ball that lies on each palm."""
    toe_heights: Annotated[Floats, 2]
    """Of each toe's joint when he stands."""
    size: float
    """Of his legs, as a share of the built-in keeper's."""
    arm: float
    """From shoulder to wrist."""


class Ability(Record):
    """What an engine can do, as far as deciding must know."""

    slowness: float
    """Seconds more than a person that he needs to step across and get set."""
    least_step: float
    """Metres under which a step across is not worth making."""
    block_across: Annotated[Floats, 2]
    """The least and the most to the side at which a leg can meet a ball."""
    block_height: float
    fetch_range: float
    """How far he goes for a loose ball."""
    pick_up_depth: float
    """How far in front of him he picks one up."""
    sprint: float
    """A professional's top speed. It is zero for an engine that neither runs nor has any `techniques`."""


class Key(Record):
    """One frame of a clip."""

    root: Annotated[NDArray[np.float32], 3]
    centre: Annotated[NDArray[np.float32], 3]
    """Of mass."""
    rotations: Annotated[NDArray[np.int16], h.BODY, 4]
    """Local quaternions, scaled to fill the type."""
    planted: Annotated[Flags, 2]
    airborne: bool


class Track(Record):
    """A clip: a run of `Asset.keys`."""

    first: int
    count: int
    fps: float
    duration: float


class Zone(Record):
    """What planning knows of a move, in the frame of the set position and on the clip's clock."""

    take_off: float
    contact: float
    flight: float
    """Seconds in the air."""
    launched: bool
    """Whether an edit changes the parabola of his flight."""
    reach: float
    """From a shoulder to a ball that two hands hold."""
    fastest: float
    """The most by which the wind-up can be hurried."""
    hardest_landing: float
    """In m/s."""
    landing_height: float
    """Of the centre of mass."""
    handicap: float
    """A cost that is always added."""
    awkward: float
    """The cost from which a step closer would be better."""
    pivot: Vector
    """What the launch angle turns him about."""
    start: Vector
    velocity: Vector
    """Both of the centre of mass, at the take-off."""
    bounds: Annotated[Floats, 2, EDITS]
    """The least and the most of each part of an edit."""
    tracks: Annotated[Floats, 4, TRACK_SAMPLES, 3]
    """From the start until the ball is met."""


class Move(Record):
    """One reference save to one side. Times are on its clip's clock."""

    track: Track
    zone: Zone
    side: int
    """The ball's: 0 for his left, 1 for his right."""
    direction: int
    """+1 toward +X, -1 toward -X, or 0 for a central save."""
    ball: Vector
    landing: float
    landed: Vector
    """The centre of mass then."""
    key_times: Annotated[Floats, 4]
    """Of the edited curves. The section that is moved runs from the second to the third."""
    steps: bool
    """Whether the ball-side foot steps before the take-off."""
    stride: Annotated[Floats, 2]
    """When it lifts, and is planted."""
    stride_share: float
    """Of an edit `ACROSS`, how much that foot makes."""
    leaves: Annotated[Floats, 2]
    """When each foot stops standing for good. It is negative if the feet just hang from the body."""
    goes_down: bool
    ends_down: bool


class GetUp(Record):
    """One way up from the ground, in its clip's frame."""

    track: Track
    own: bool
    """Whether it is the user's."""
    cradles: bool
    """Whether it begins by curling round a held ball."""
    up: Vector
    """Which way is up for his hips as it starts."""
    start: Vector
    """The place where they lie, heading along his spine."""
    end: Vector
    """The place where he stands."""


class Technique(Record):
    """One of the `techniques`, in its clip's frame and on its clock."""

    track: Track
    moment: float
    """When it meets the ball, or sends it."""
    ball: Vector
    """Its centre then."""
    velocity: Vector
    """Of the hand or the boot then."""
    let_go: float
    """When he drops a ball that he punts."""
    flight: Annotated[Floats, 2]
    """When he leaves the ground and lands, or zeros."""


class Setup(Record):
    """A keeper's skill, and his goal."""

    reaction: float
    """Seconds from the kick until he can move toward the ball."""
    reading: float
    """Radians of noise in each sight of the ball. With this and the reaction at 0 he knows its flight."""
    hand_error: float
    """The scatter of his hands in metres, for a ball at 20 m/s."""
    handling: float
    """The speed of the fastest ball that he holds."""
    athleticism: float
    """His quickness, as a share of a professional's."""
    offset: float
    """Metres by which each hand is sent wide of its target."""
    width: float
    height: float
    penalty_spot: float
    area: float
    """How far his area goes from the goal line, and from each post. At 0 it is what goes with that spot."""
    at: Vector
    """The middle of the goal line."""
    facing: Vector
    """From there toward the field, along the ground."""


SETUPS = ("as exported", "least", "most", "perfect", "level 0", "level 0.5", "level 1", "level 1.5")


class Span(Record):
    """Where a table is in the block."""

    offset: int
    rows: int


class Header(Record):
    magic: int
    version: int
    checksum: int
    """The CRC-32 of all that follows this field. It is also the asset's identity."""
    size: int
    """Of the whole block."""
    engine: int
    model: BodyModel
    ability: Ability
    snatch: float
    """Metres by which a wrist or an elbow can jump as the hands close on a ball."""
    set_position: Track
    at_ease: Track
    dejected: Track
    """Those three are loops, with the feet on the same spots."""
    techniques: Annotated[Sequence[Technique], techniques.COUNT]
    cycles: Annotated[Sequence[gait_cycles.Cycle], gait_cycles.COUNT]
    moves: Span
    get_ups: Span
    keys: Span
    # Only an exported asset has the rest. In Python they are the `Cast`'s and the `Keeper`'s.
    links: Span
    values: Span
    chains: Span
    offsets: Span
    """Those four are the character's `motion.linkage.Linkage`."""
    names: Span
    """Of the character's bones, in UTF-8, each with a zero after it."""
    setups: Span
    """One for each of `SETUPS`."""
    fingers: Annotated[Floats, GRIPS + 1, len(h.ROLES), 4]
    """A standard pose for each step of his grip, of which the fingers' local rotations count."""


class Asset(NamedTuple):
    header: Header
    moves: Sequence[Move]
    get_ups: Sequence[GetUp]
    keys: Sequence[Key]


@inlined_kernel
def opened(memory: Bytes) -> Asset:
    """The tables of a block, in place."""
    header = table(memory, 0, (1,), Header)[0]
    return Asset(
        header,
        table(memory, header.moves.offset, (header.moves.rows,), Move),
        table(memory, header.get_ups.offset, (header.get_ups.rows,), GetUp),
        table(memory, header.keys.offset, (header.keys.rows,), Key),
    )
