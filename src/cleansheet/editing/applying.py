"""Carrying out a recipe on any humanoid's clip. Every time in a recipe is on the source's clock."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from cleansheet.editing import spacetime, style
from cleansheet.editing.human_limits import LIMITS
from cleansheet.editing.posing import fix_pose, swivel
from cleansheet.editing.rebalance import build_of
from cleansheet.editing.recipe import Edit, Recipe
from cleansheet.editing.subject import Subject, subject_of
from cleansheet.editing.trajectory import change_trajectory, standard_ground_force
from cleansheet.editing.warping import Edited, time_warp, within
from cleansheet.errors import InputError
from cleansheet.geometry.arrays import Floats
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip


def apply_recipe(recipe: Recipe, clip: Clip) -> Clip:
    """`clip`, of any humanoid, with the recipe's edits."""
    return replay(recipe, clip).clip


def replay(recipe: Recipe, clip: Clip) -> Edited:
    """As `apply_recipe`, with the way from the source's clock to the result's: `.time_of(seconds)`."""
    subject = subject_of(clip)
    draft = Edited(subject.standard, clip.times)
    for number, edit in enumerate(recipe.edits, 1):
        try:
            draft = apply_edit(edit, subject, draft)
        except InputError as error:
            raise InputError(f"{recipe.name}, edit {number}: {error}") from error
    return subject.carry_back(draft)


def apply_edit(edit: Edit, subject: Subject, draft: Edited) -> Edited:
    """One more edit to a `draft` of the subject's standard clip."""
    options = {key: value for key, value in edit.items() if key != "kind"}
    if options.pop("muted", False):
        return draft
    result = _KINDS[edit["kind"]](subject, draft, options)
    if isinstance(result, Clip):
        return replace(draft, clip=result)
    then, before = result.source_times, draft.clip.times
    pace = np.interp(then, before, np.broadcast_to(draft.pace, len(before)))
    if edit["kind"] == "time":
        pace[1:] *= np.maximum(np.diff(then) * draft.clip.fps, 1e-9)
    return Edited(result.clip, np.interp(then, before, draft.source_times), pace)


def key_poses(clip: Clip) -> dict[str, float]:
    """The times of a humanoid action's preparation, minimum, maximum and finish."""
    frames = style.key_frames(subject_of(clip).standard)
    return {name: frame / clip.fps for name, frame in zip(style.KEY_POSES, frames, strict=True)}


def ground_force(clip: Clip) -> Floats:
    """(frames, 3): the force from the ground, in body weights, that a humanoid's motion would need."""
    return standard_ground_force(subject_of(clip).standard)


def style_of(clip: Clip) -> Edit:
    """An edit that gives other clips the style of this one. It holds angles, and needs no file."""
    manner = style.manner_of(subject_of(clip).standard)
    edit: dict[str, Any] = {"kind": "imitate", "amount": 1.0}
    for name, angles in manner._asdict().items():
        if angles is not None:
            by_joint = np.degrees(np.moveaxis(angles, -2, 0)).round(1).tolist()
            edit[name] = {h.ROLES[joint]: by_joint[joint] for joint in style.PARTS["body"]}
    return edit


def _now(subject: Subject, draft: Edited, time: float) -> float:
    return draft.time_of(within(subject.source, time))


def _pose(subject: Subject, draft: Edited, options: dict[str, Any]) -> Clip:
    source_time = options.pop("time")
    time = _now(subject, draft, source_time)
    moves, places, turns = (
        {subject.role(name): np.array(value) for name, value in options.pop(key, {}).items()}
        for key in ("move", "place", "turn")
    )
    places = {role: place + subject.gap(role, source_time) for role, place in places.items()}
    positions = draft.clip.pose(time).world_positions()
    places |= {role: places.get(role, positions[h.ROLES.index(role)]) + move for role, move in moves.items()}
    turns = {role: np.radians(turn) for role, turn in turns.items()}
    swivels = {subject.role(name): np.radians(angle) for name, angle in options.pop("swivel", {}).items()}
    clip = fix_pose(draft.clip, time, places=places, turns=turns, stiffness=subject.stiffness, **options)
    return swivel(clip, time, swivels, **options)


def _time(subject: Subject, draft: Edited, options: dict[str, Any]) -> Edited:
    keys = {_now(subject, draft, old): new for old, new in options.get("keys", ())}
    last = max(keys, default=0.0)
    keys.setdefault(draft.clip.duration, keys.get(last, 0.0) + draft.clip.duration - last)
    return time_warp(draft.clip, {old: new / options.get("speed", 1.0) for old, new in keys.items()})


def _constraints(subject: Subject, draft: Edited, options: dict[str, Any]) -> Clip:
    goals: list[spacetime.Constraint] = []
    for goal in options.pop("at", ()):
        role, time = subject.role(goal["joint"]), _now(subject, draft, goal["time"])
        goals.append(spacetime.At(role, time, goal["position"] + subject.gap(role, goal["time"])))
    for goal in options.pop("planted", ()):
        times = {key: _now(subject, draft, goal[key]) for key in ("start", "stop") if key in goal}
        goals.append(spacetime.Planted(subject.role(goal["joint"]), **times))
    if options.pop("ground", False):
        floors = build_of(draft.clip.skeleton).floors[:, 3]
        goals += [spacetime.Above(role, height=floor) for role, floor in zip(h.ROLES, floors, strict=False)]
    return spacetime.constrain(draft.clip, goals, limits=LIMITS, stiffness=subject.stiffness, **options)


def _style(subject: Subject, draft: Edited, options: dict[str, Any]) -> Clip:
    amounts = {name: options.pop(name, 1.0) for name in style.KEY_POSES}
    times = {name: _now(subject, draft, time) for name, time in options.pop("times", {}).items()}
    return style.exaggerate(draft.clip, amounts, times=times, **options)


def _imitate(subject: Subject, draft: Edited, options: dict[str, Any]) -> Clip:
    def angles(name: str) -> Floats:
        table, roles = options.pop(name), h.ROLES[1 : h.BODY]
        if missing := [role for role in roles if role not in table]:
            raise InputError(f"{name} lacks {missing[0]}. Take the style from its clip again.")
        rows = np.radians([table[role] for role in roles])
        return np.moveaxis(np.concatenate((np.zeros_like(rows[:1]), rows)), 0, -2)

    keys = angles("key_poses") if "key_poses" in options else None
    manner = style.Manner(angles("posture"), angles("swing"), keys)
    return style.imitate(draft.clip, manner, **options)


def _trajectory(subject: Subject, draft: Edited, options: dict[str, Any]) -> Edited:
    return change_trajectory(draft.clip, **options)


_KINDS: dict[str, Callable[[Subject, Edited, dict[str, Any]], Clip | Edited]] = {
    "pose": _pose,
    "time": _time,
    "constraints": _constraints,
    "style": _style,
    "imitate": _imitate,
    "trajectory": _trajectory,
}
