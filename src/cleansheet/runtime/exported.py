"""The kernels behind the C interface. `keeper/export/templates/cleansheet.h` says what each does.

They trust an asset that `validation.check` has passed, and nothing else that they are given.
"""

import math
from collections.abc import Sequence
from typing import Annotated

from cleansheet.football.ball import RADIUS
from cleansheet.geometry import trig, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Bytes, Record, Vector, assign, scratch, table
from cleansheet.geometry.vec import Vec
from cleansheet.motion import humanoid as h
from cleansheet.motion import linkage
from cleansheet.runtime import entry, events, game_ball, orders, starting, validation
from cleansheet.runtime.asset import DOUBLE, INTEGER, SETUPS, Header, Setup, opened
from cleansheet.runtime.character import pose_character
from cleansheet.runtime.events import Entry
from cleansheet.runtime.game_ball import Input
from cleansheet.runtime.settings import Settings
from cleansheet.runtime.state import State
from cleansheet.runtime.warp.engine import TICK

STATUSES = {
    "OK": "",
    "NO_SUCH_ORDER": orders.REFUSALS[orders.UNKNOWN],
    "BAD_ORDER": orders.REFUSALS[orders.NO_NUMBER],
    "OFF_THE_PITCH": orders.REFUSALS[orders.OFF_THE_PITCH],
    "NOT_ON_FEET": orders.REFUSALS[orders.NOT_ON_FEET],
    "HOLDING": orders.REFUSALS[orders.HOLDING],
    "NOT_HOLDING": orders.REFUSALS[orders.NOT_HOLDING],
    "NOT_HIS_BALL": orders.REFUSALS[orders.NOT_HIS_BALL],
    "OTHER_ENGINE": orders.REFUSALS[orders.OTHER_ENGINE],
    "BEYOND_HIM": orders.REFUSALS[orders.BEYOND_HIM],
    "NO_ASSET": "That is no keeper.bin. Make one with `cleansheet export`.",
    "OTHER_VERSION": "That keeper.bin is of another version than this library. Export both together.",
    "CUT_ASSET": "That keeper.bin is cut short.",
    "GARBLED_ASSET": "That keeper.bin has been changed since it was exported.",
    "BAD_POINTER": "A pointer is null, or not a multiple of eight.",
    "BAD_SETUP": "A skill, a level or the goal is out of range, or `facing` does not lie along the ground.",
    "BAD_INPUT": "dt must be from 0 to 60 s, each vector finite and within 1e6, and the players at most 32.",
    "OTHER_STATE": "That state was not started with this asset and this library.",
    "BAD_SNAPSHOT": "That is no snapshot, or it has been cut or changed.",
    "OTHER_SNAPSHOT": "That snapshot is of another library, asset, skill or goal.",
}
"""Their codes are their places here."""
OK, _NO_ASSET, _BAD_SETUP, _BAD_INPUT, _OTHER_STATE, _BAD_SNAPSHOT, _OTHER_SNAPSHOT = map(
    list(STATUSES).index,
    ("OK", "NO_ASSET", "BAD_SETUP", "BAD_INPUT", "OTHER_STATE", "BAD_SNAPSHOT", "OTHER_SNAPSHOT"),
)
PERFECT = -1.0
"""The level that stands for `perfect`."""

_GIVEN, _LEAST, _MOST, _PERFECT, _LOWEST_LEVEL = range(5)  # Rows of the asset's `SETUPS`.
_LEVEL_STEP = 0.5  # between the rows from the lowest level on
_LEVEL_STEPS = len(SETUPS) - _LOWEST_LEVEL - 1
_SKILLS = 5  # The first numbers of a `Setup`.
_NUMBERS = Setup.dtype.itemsize // 8
_SETTINGS = Settings.dtype.itemsize // 8
_LEVEL = 1e-3  # the most that `facing` may slope


class Result(Record):
    """What a step gives, in the game's space."""

    time: float
    """Seconds since he was started."""
    ball: Vector
    ball_velocity: Vector
    """Both are the game's own, unless he has `touched` it."""
    ball_rotation: Annotated[Floats, 4]
    """While he holds it, it turns with his hands. xyzw."""
    touched: bool
    """Whether he has changed the ball's course in this step, or has it in his hands."""
    held: bool
    activity: int
    """What he is doing."""
    event_count: int
    events: Annotated[Sequence[Entry], events.MOST]


class Instance(Record):
    """The start of a C state, and all of a snapshot. Room for posing his character comes after it."""

    checksum: int
    """Of the rest, in a snapshot."""
    build: int
    """Tells one library from another."""
    state: State


_WORDS = Instance.dtype.itemsize // 8
_SETTINGS_AT = Instance.dtype.fields["state"][1] + State.dtype.fields["settings"][1]  # type: ignore[index]


@kernel
def check_asset(memory: Bytes) -> int:
    fault = validation.check(memory)
    return OK if fault == validation.SOUND else _NO_ASSET + fault - validation.NO_ASSET


@kernel
def bone_count(header: Header) -> int:
    return header.links.rows


@kernel
def bone_name(memory: Bytes, bone: int) -> int:
    """Where in the asset it starts, or -1."""
    header = opened(memory).header
    names = table(memory, header.names.offset, (header.names.rows,), memory.dtype)
    if not 0 <= bone < header.links.rows:
        return -1
    at = 0
    while bone:
        bone, at = bone - (names[at] == 0), at + 1
    return header.names.offset + at


@kernel
def state_size(header: Header) -> int:
    return 8 * (_WORDS + 7 * (len(h.ROLES) + header.links.rows))


@kernel
def default_setup(memory: Bytes, setup: Setup) -> int:
    assign(setup, table(memory, opened(memory).header.setups.offset, (len(SETUPS),), Setup)[_GIVEN])
    return OK


@kernel
def set_level(memory: Bytes, setup: Bytes, level: float) -> int:
    """As `Skill.of`."""
    if not (level == PERFECT or 0.0 <= level <= _LEVEL_STEP * _LEVEL_STEPS):
        return _BAD_SETUP
    rows = table(memory, opened(memory).header.setups.offset, (len(SETUPS), _NUMBERS), DOUBLE)
    below = min(int(level / _LEVEL_STEP), _LEVEL_STEPS - 1)
    row, share = (_PERFECT, 0.0) if level == PERFECT else (_LOWEST_LEVEL + below, level / _LEVEL_STEP - below)
    numbers = table(setup, 0, (_NUMBERS,), DOUBLE)
    for skill in range(_SKILLS):
        numbers[skill] = (1.0 - share) * rows[row, skill] + share * rows[row + 1, skill]
    return OK


@kernel
def start(memory: Bytes, instance: Instance, given: Bytes, seed: int, build: int) -> int:
    asset, setup, settings = opened(memory), table(given, 0, (1,), Setup)[0], scratch(Settings)
    rows = table(memory, asset.header.setups.offset, (len(SETUPS), _NUMBERS), DOUBLE)
    for index, number in enumerate(table(given, 0, (_NUMBERS,), DOUBLE)):
        if not rows[_LEAST, index] <= number <= rows[_MOST, index]:
            return _BAD_SETUP
    x, y, z = vec.of(setup.facing)
    if not abs(y) < _LEVEL * math.sqrt(x * x + z * z) or seed < 0:
        return _BAD_SETUP
    settings.reaction, settings.reading, settings.hand_error = setup.reaction, setup.reading, setup.hand_error
    settings.handling, settings.athleticism, settings.offset = setup.handling, setup.athleticism, setup.offset
    settings.width, settings.height, settings.penalty_spot = setup.width, setup.height, setup.penalty_spot
    settings.area, settings.heading, settings.tick = setup.area, trig.atan2(x, z), TICK
    assign(settings.at, setup.at)
    starting.start(asset.header, instance.state, settings, seed)
    instance.checksum, instance.build = 0, build
    at_rest = scratch(Input)  # A step of no time, so that he has a pose before the game's first.
    vec.store(at_rest.ball, game_ball.to_game(settings, (0.0, RADIUS, settings.penalty_spot)))
    entry.step_with_game(memory, instance.state, at_rest)
    return OK


@kernel
def step(memory: Bytes, instance: Instance, given: Input, result: Result, build: int) -> int:
    state, shown = instance.state, instance.state.output
    if not _belongs(instance, opened(memory).header, build):
        return _OTHER_STATE
    if not game_ball.is_sound(given):
        return _BAD_INPUT
    entry.step_with_game(memory, state, given)
    result.time, result.touched, result.held = shown.time, shown.touched, shown.held
    result.activity, result.event_count = state.report.activity, state.events.count
    assign(result.ball, shown.ball)
    assign(result.ball_velocity, shown.ball_velocity)
    assign(result.ball_rotation, shown.ball_rotation)
    for index in range(state.events.count):
        assign(result.events[index], state.events.entries[index])
    return OK


@kernel
def order(header: Header, instance: Instance, kind: int, to: Vec, after: float, build: int) -> int:
    if not _belongs(instance, header, build):
        return _OTHER_STATE
    return orders.obey(header, instance.state, kind, to, after)


@kernel
def pose(memory: Bytes, whole: Bytes, translations: Bytes, rotations: Bytes, build: int) -> int:
    header, instance = opened(memory).header, table(whole, 0, (1,), Instance)[0]
    if not _belongs(instance, header, build):
        return _OTHER_STATE
    bones, shown = header.links.rows, instance.state.output
    pose_character(
        table(memory, header.links.offset, (bones, linkage.LINK_COLUMNS), INTEGER),
        table(memory, header.values.offset, (bones, linkage.VALUE_COLUMNS), DOUBLE),
        table(memory, header.chains.offset, (header.chains.rows, 2), INTEGER),
        table(memory, header.offsets.offset, (len(h.ROLES), 3), DOUBLE),
        header.fingers,
        shown.body,
        shown.grip,
        table(whole, 8 * _WORDS, (len(h.ROLES) + bones, 7), DOUBLE),
        table(translations, 0, (bones, 3), DOUBLE),
        table(rotations, 0, (bones, 4), DOUBLE),
    )
    return OK


@kernel
def snapshot(header: Header, instance: Instance, copy: Bytes, build: int) -> int:
    if not _belongs(instance, header, build):
        return _OTHER_STATE
    kept = table(copy, 0, (1,), Instance)[0]
    assign(kept, instance)
    kept.checksum = _checksum(copy)
    return OK


@kernel
def restore(header: Header, whole: Bytes, copy: Bytes, build: int) -> int:
    instance, kept = table(whole, 0, (1,), Instance)[0], table(copy, 0, (1,), Instance)[0]
    if not _belongs(instance, header, build):
        return _OTHER_STATE
    if len(copy) != 8 * _WORDS or kept.checksum != _checksum(copy):
        return _BAD_SNAPSHOT
    same = _belongs(kept, header, build)
    for index, word in enumerate(table(copy, _SETTINGS_AT, (_SETTINGS,), INTEGER)):
        same &= word == table(whole, _SETTINGS_AT, (_SETTINGS,), INTEGER)[index]
    if not same:
        return _OTHER_SNAPSHOT
    assign(instance, kept)
    instance.checksum = 0
    return OK


@kernel
def _belongs(instance: Instance, header: Header, build: int) -> bool:
    return instance.build == build and instance.state.asset == header.checksum


@kernel
def _checksum(copy: Bytes) -> int:
    """Fletcher's, on words that wrap. A CRC would take as long as twenty steps."""
    total, weighted = 1, 0
    for word in table(copy, 8, (_WORDS - 1,), INTEGER):
        total += word ^ (word >> 32)
        weighted += total
    return weighted ^ (total << 1)
