"""All that changes in play, as one record with no pointers. A snapshot is its bytes."""

from typing import Annotated

from cleansheet.editing.foot_lock import FootLock
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Flags, Record, Vector
from cleansheet.motion.body import BodyField
from cleansheet.runtime.contact import Contact
from cleansheet.runtime.events import Events
from cleansheet.runtime.intent import Report
from cleansheet.runtime.mind import Mind
from cleansheet.runtime.net import Sides
from cleansheet.runtime.perception import Belief, Scene
from cleansheet.runtime.random import Generator
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.warp.bearing import Bearing
from cleansheet.runtime.warp.block import Block
from cleansheet.runtime.warp.dive import Dive
from cleansheet.runtime.warp.get_up import Rise
from cleansheet.runtime.warp.hands import Hands
from cleansheet.runtime.warp.limb_rate_limits import Trail
from cleansheet.runtime.warp.performing import Performance
from cleansheet.runtime.warp.recoil import Recoil
from cleansheet.runtime.warp.reflex import Reflex
from cleansheet.runtime.warp.take_off import TakeOff
from cleansheet.runtime.warp.trailing_leg import TrailingLeg
from cleansheet.synthesis.inertia import Inertializer
from cleansheet.synthesis.steps import Steps


class Warp(Record):
    """The warp engine's part. The physics engine leaves it empty, and keeps its own in MuJoCo."""

    playing: int
    """Which of the next six is the source of his pose: see `warp.motions`."""
    steps: Steps
    dive: Dive
    block: Block
    reflex: Reflex
    rise: Rise
    performance: Performance
    take_off: TakeOff
    aloft: bool
    """Whether nothing of him is on the turf."""
    idle: float
    """Seconds for which he has been on his feet."""
    braking: float
    """Seconds until he has checked a dive that he gave up."""
    springing: float
    """Seconds until he is up, from a get-up that he broke off."""
    committed: bool
    """Whether he is past balance in his dive."""
    bearing: Bearing
    trailing_leg: TrailingLeg
    planned: Dive
    """The save that it has offered."""
    waiting: int
    """The motion that begins at the intent's start, or `motions.STEPS` for none."""
    version: int
    """Of the intent that it took up last."""
    source: BodyField
    """The body as the motion gave it."""
    planted: Annotated[Flags, 2]
    inertializer: Inertializer
    foot_lock: FootLock
    ready: BodyField
    """The set position."""
    hands: Hands
    trail: Trail
    recoil: Recoil
    net_sides: Sides
    gaze: Annotated[Floats, 2, 2, 3]
    """Springs: the turn of his trunk, and of his head."""
    shift: Vector
    """How far all of him is moved, to keep to his parabola and out of the posts."""
    stray: Vector
    """How far that centre was from the plan at the take-off."""


class Output(Record):
    """What the host shows, in its own space and at its own time."""

    time: float
    body: BodyField
    ball: Vector
    ball_velocity: Vector
    ball_rotation: Annotated[Floats, 4]
    grip: float
    activity: int
    """As `Report.activity`."""
    held: bool
    touched: bool
    """Whether he has changed the ball's course in this step, or holds it."""


class Host(Record):
    """Where the host has got to. The keeper is up to one tick ahead of it."""

    time: float
    swept: float
    """The time up to which the ball has been tested against him."""
    since: float
    """The host's time before this step."""
    left: Vector
    """Where a game's ball was then."""
    ball: Vector
    """Where the game has it now."""
    velocity: Vector
    jumped: bool
    """Whether it was put there, and did not travel."""
    earlier: BodyField
    """His pose a tick ago."""
    earlier_ball: Vector
    earlier_rotation: Annotated[Floats, 4]
    earlier_held: bool


class State(Record):
    asset: int
    """The checksum of the asset that it plays."""
    settings: Settings
    dice: Generator
    ticks: int
    scene: Scene
    belief: Belief
    mind: Mind
    report: Report
    warp: Warp
    pose: BodyField
    """His body at `now`."""
    contact: Contact
    host: Host
    events: Events
    output: Output


@kernel
def now(state: State) -> float:
    """The time at the end of his last tick."""
    return state.ticks * state.settings.tick
