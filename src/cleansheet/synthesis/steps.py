"""The state of `procedural_steps`: where he is going, where his feet are, and how he is carried."""

from typing import Annotated

from cleansheet.editing.foot_lock import place_toe
from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record, Vector, clear
from cleansheet.geometry.vec import Vec
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.synthesis import facing
from cleansheet.synthesis.facing import Place

_TOGETHER = 0.4  # m between the toes in a narrow stance
LONG_DOWN = 2.0  # the most that a foot's progress comes to


class Steps(Record):
    """Feet are places too: the place from which the standing loop would put that foot where it is."""

    goal: Vector
    speed: float
    """Of a shuffle, in m/s."""
    haste: float
    """The speed at which he strides to a distant goal. At zero he shuffles all the way."""
    narrow: float
    """From 0 to 1: how far he stands with his feet together, and not as the loop has them."""
    arms_busy: bool
    """Whether they stay as the loop has them, and do not swing."""
    place: Vector
    velocity: Vector
    lean: Vector
    feet: Annotated[Floats, 2, 3]
    side: int
    """The foot that moved last."""
    progress: Annotated[Floats, 2]
    """How far each is through its swing, from 0 to 1. It goes on rising while the foot stands."""
    lifted_from: Annotated[Floats, 2, 3]
    landing: Annotated[Floats, 2, 3]
    wedged: Annotated[Floats, 2]
    """By how much each is still too close to the other, from before it lifted."""
    striding: bool
    backing: bool
    """Whether he means to stride, and to do so backward."""
    shares: Vector
    """How far he has gone over to striding, to walking and to back-pedalling."""
    free_arms: float
    """How far they have been let swing, from 0 to 1."""
    sunk: float
    """Metres by which his hips are lowered, for a leg to reach the foot that it stands on."""
    carriage: Annotated[Floats, 2, 2, 3]
    """Two springs: the turn of his hips from the place's heading, and his limbs' swing with his hips' bob."""
    beat: Annotated[Floats, 2, 3]
    """A spring, for `gait_cycles.lay_over`."""
    settled: bool
    """Whether he stands at `goal` with both feet on their spots."""


@kernel
def start(steps: Steps, place: Place, speed: float) -> None:
    """At rest on `place`."""
    clear(steps)
    for field in (steps.goal, steps.place):
        vec.store(field, place)
    for side in range(2):
        vec.put(steps.feet, side, place)
        steps.progress[side] = LONG_DOWN
    steps.speed, steps.free_arms, steps.settled = speed, 1.0, True


@kernel
def keep_feet(steps: Steps, rest: Floats, pose: Floats) -> None:
    """Start with the feet where `pose` has them. `rest` is the loop's first body, in its own frame."""
    for side in range(2):
        usual = facing.to_world(vec.of(steps.place), body.position(rest, h.TOE[side]))
        astray = vec.reject(vec.sub(body.position(pose, h.TOE[side]), usual), vec.Y)
        vec.put(steps.feet, side, vec.add(vec.at(steps.feet, side), astray))
    steps.settled = False


@kernel
def stand_on(pose: Floats, steps: Steps) -> None:
    """Start with the loop's `pose` on his place, and its feet already as `narrow` as he wants them."""
    place, toes = vec.of(steps.place), (body.position(pose, h.TOE[0]), body.position(pose, h.TOE[1]))
    facing.move(pose, place)
    for side, toe in enumerate(toes):
        foot = facing.aligning((toe[0] - drawn_in(steps, toe)[0], 0.0, 0.0), place)
        vec.put(steps.feet, side, foot)
        place_toe(pose, side, facing.to_world(foot, toe))


@kernel
def drawn_in(steps: Steps, toe: Vec) -> Vec:
    """Where he wants a toe that the loop has there."""
    x, y, z = toe
    return x + steps.narrow * (vec.clamp(x, -0.5 * _TOGETHER, 0.5 * _TOGETHER) - x), y, z
