"""Reading a figure's TOML file."""

import math
import re
from importlib import resources
from pathlib import Path

import numpy as np

from cleansheet import files
from cleansheet.control.puppets.figure import ACTIONS, INPUTS, SIDES, Demo, Figure, Stance
from cleansheet.control.puppets.sections import Section
from cleansheet.errors import InputError
from cleansheet.geometry.vec import Vec
from cleansheet.physics.joints import NAMES
from cleansheet.physics.ragdoll import Box, Capsule, Link

VERSION = 1
BUILT_IN = ("lamp", "cat", "biped", "keeper")
LONGEST_LAG = 1.0  # s
_LONGEST_DEMO = 600.0  # s
_BOX_WIDTH = 2.0  # m
_DAMPING_TIME = 0.06  # s: a motor's damping over its stiffness, unless it is given


def built_in_text(name: str) -> str:
    """The file of a built-in figure, to copy and change."""
    if name not in BUILT_IN:
        raise InputError(f"There is no built-in figure {name!r}. Choose from {', '.join(BUILT_IN)}.")
    return (resources.files(__package__) / "figures" / f"{name}.toml").read_text("utf-8")


def load_figure(source: files.PathLike) -> Figure:
    """`lamp`, `cat`, `biped` or `keeper`, or the figure in a TOML file."""
    if source in BUILT_IN:
        with resources.as_file(resources.files(__package__) / "figures" / f"{source}.toml") as path:
            return load_figure(path)
    if not Path(source).suffix and not Path(source).is_file():
        raise InputError(f"There is no figure {str(source)!r}. Name a TOML file, or {', '.join(BUILT_IN)}.")
    top = Section(files.read_toml(source, "Compare it with `cleansheet puppet lamp --print`."), str(source))
    if top.number("version") != VERSION:
        top.refuse("version", f"is {top.get('version')}, and this cleansheet reads {VERSION}. Upgrade it.")
    top.allow("version", "help", "body", "pitch", "start", "bars", "boxes", "links", "poses", "keys", "demos")
    links, colours, hands = _links(top)
    if "body" in top.table:
        top.choice("body", ["keeper"])
        for key in {"links", "bars", "boxes"} & set(top.table):
            top.refuse(key, 'does not go with body = "keeper". Remove one of them.')
    elif len(links) < 2:
        top.refuse("links", 'must have at least two. Add a [links.NAME], or body = "keeper".')
    joints = tuple(link.name for link in links[1:]) or NAMES
    deeds = [*ACTIONS, *top.section("poses").table]
    poses: dict[str, Stance] = {}
    for name, section in top.sections("poses"):
        if name in ACTIONS:
            top.section("poses").refuse(name, "is the name of an action. Rename the pose.")
        poses[name] = _stance(section, joints, poses, deeds)
    keys = _keys(top.section("keys"), deeds)
    return Figure(
        name=Path(source).stem,
        help=top.text("help", "").strip(),
        links=tuple(links),
        colours=tuple(colours),
        hands=hands,
        joints=joints,
        pitch=math.radians(top.number("pitch", 0.0)),
        start=top.choice("start", poses),
        poses=poses,
        keys=keys,
        bars=tuple((0.0, up, along) for along, up in top.numbers("bars", "[[forward, up], ...]", [])),
        boxes=_boxes(top),
        demos={name: _demo(section, list(keys)) for name, section in top.sections("demos")},
    )


def _boxes(top: Section) -> tuple[Box, ...]:
    rows = top.numbers("boxes", "[[back, front, height], ...]", [])
    if (rows[:, 1] - rows[:, 0] < 1e-3).any() or (rows[:, 2] < 1e-3).any():
        top.refuse("boxes", "must each have a front beyond the back, and a height above 0.")
    return tuple(
        Box((0.0, up / 2, (back + front) / 2), (_BOX_WIDTH, up, front - back)) for back, front, up in rows
    )


def _links(top: Section) -> tuple[list[Link], list[str], dict[int, Vec]]:
    links, colours, hands = list[Link](), list[str](), dict[int, Vec]()
    places: list[Vec] = []
    made: dict[str, list[int]] = {}
    for name, own in top.sections("links"):
        motor = ("parent", "pair", "hand", "range", "stiffness", "damping", "torque") if links else ()
        own.allow("at", "rods", "mass", "colour", *motor)
        parents = made[own.choice("parent", made)] if links else [-1]
        apart = own.number("pair", places[parents[0]][0] if len(parents) == 2 else 0.0, low=1e-3)
        along, up = own.numbers("at", "[forward, up]")
        rods = own.numbers("rods", "[[forward, up, forward, up, radius], ...]") - (along, up, along, up, 0.0)
        if not len(rods) or rods[:, 4].min() < 1e-3:
            own.refuse("rods", "needs at least one rod, each with a radius of 0.001 or more.")
        low, high = (
            np.radians(own.numbers("range", "[least, most]")) if "range" in own.table else (-np.inf, np.inf)
        )
        if low > high:
            own.refuse("range", "must give the least angle first.")
        if not re.fullmatch("#[0-9a-fA-F]{6}", colour := own.text("colour", "#d9d2c3")):
            own.refuse("colour", 'must be written like "#ff8800".')
        stiffness, made[name] = own.number("stiffness", 0.0, low=0.0), []
        for side, (prefix, x) in enumerate([("left_", apart), ("right_", -apart)] if apart else [("", 0.0)]):
            if any(link.name == prefix + name for link in links):
                top.section("links").refuse(name, f"makes a second {prefix + name}. Rename it.")
            parent = parents[side % len(parents)]
            base = places[parent] if links else (0.0, 0.0, 0.0)
            if "hand" in own.table:
                forward, height = own.numbers("hand", "[forward, up]")
                hands[len(links)] = (0.0, height - up, forward - along)
            made[name].append(len(links))
            places.append((x, up, along))
            colours.append(colour)
            link = Link(
                prefix + name,
                parent,
                (x - base[0], up - base[1], along - base[2]),
                tuple(Capsule((0.0, b, a), (0.0, d, c), radius) for a, b, c, d, radius in rods),
                own.number("mass", low=1e-3),
                low=(low, 0.0, 0.0),
                high=(high, 0.0, 0.0),
                stiffness=stiffness,
                damping=own.number("damping", _DAMPING_TIME * stiffness, low=0.0),
                torque=own.number("torque", math.inf, low=0.0),
            )
            links.append(link)
    return links, colours, hands


def _groups(joints: tuple[str, ...]) -> dict[str, list[tuple[int, int]]]:
    """For each name that a pose may use, the (active side, joint) cells that it sets."""
    groups = {name: [(0, joint), (1, joint)] for joint, name in enumerate(joints)}
    for name in joints:
        stem = name.removeprefix("left_")
        if name != stem and f"right_{stem}" in joints:
            left, right = (joints.index(f"{side}_{stem}") for side in SIDES)
            groups[f"active_{stem}"], groups[f"other_{stem}"] = (
                [(0, left), (1, right)],
                [(0, right), (1, left)],
            )
            groups[stem] = groups[f"active_{stem}"] + groups[f"other_{stem}"]
    return groups


def _stance(own: Section, joints: tuple[str, ...], earlier: dict[str, Stance], deeds: list[str]) -> Stance:
    own.allow("like", *INPUTS, "lag", "steady", "ease", "until", "then")
    groups, shape = _groups(joints), (2, len(joints))
    gains, lag, steady = np.zeros((2, len(INPUTS), len(joints))), np.zeros(shape), np.zeros(shape, bool)
    if "like" in own.table:
        model = earlier[own.choice("like", earlier)]
        gains, lag, steady = model.gains.copy(), model.lag.copy(), model.steady.copy()
    for key, values in [*zip(INPUTS, gains.swapaxes(0, 1), strict=True), ("lag", lag)]:
        table = own.section(key)
        table.allow(*groups)
        for name in sorted(table.table, key=lambda name: -len(groups[name])):  # One side overrides both.
            value = (
                table.number(name, low=0.0, high=LONGEST_LAG)
                if key == "lag"
                else math.radians(table.number(name))
            )
            values[*np.transpose(groups[name])] = value
    for name in own.choices("steady", groups):
        steady[*np.transpose(groups[name])] = True
    until = own.section("until")
    until.allow("seconds", "lean")
    if "next" in (then := own.choices("then", deeds)):
        own.refuse("then", "cannot be next, which would never end. Name a pose.")
    if until.table and not set(then) - set(ACTIONS):
        own.refuse("then", "must name the pose that comes after `until`.")
    return Stance(
        gains=gains,
        lag=lag,
        steady=steady,
        ease=own.number("ease", 0.0, low=0.0),
        seconds=until.number("seconds", math.inf, low=0.0),
        lean=until.number("lean", math.inf),
        then=then,
    )


def _keys(own: Section, deeds: list[str]) -> dict[str, tuple[str, ...]]:
    for key in own.table:
        if not re.fullmatch("[a-z0-9]|space", key.lower()):
            own.refuse(key, "is not a key that can be used. Use a letter, a digit or space.")
    return {key.lower(): own.choices(key, deeds) for key in own.table}


def _demo(own: Section, known: list[str]) -> Demo:
    own.allow("seconds", "pointer", "keys")
    pointer, keys = own.numbers("pointer", "[[time, x, y], ...]", [[0, 0, 0]]), own.get("keys", [])
    if not len(pointer) or (np.diff(pointer[:, 0]) < 0).any():
        own.refuse("pointer", "needs at least one row, and its times must rise.")
    if not isinstance(keys, list) or not all(
        isinstance(row, list)
        and len(row) == 2
        and isinstance(row[0], int | float)
        and 0 <= row[0] <= _LONGEST_DEMO
        for row in keys
    ):
        own.refuse("keys", 'must be written as [[time, "key"], ...].')
    return Demo(
        seconds=own.number("seconds", low=0.0, high=_LONGEST_DEMO),
        pointer=pointer,
        keys=tuple((float(time), own.known("keys", str(key).lower(), known)) for time, key in keys),
    )
