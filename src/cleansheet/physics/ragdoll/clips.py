"""A clip in, a simulated clip out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.errors import InputError, require_number
from cleansheet.geometry import quaternions as q
from cleansheet.geometry.arrays import Bools, Floats
from cleansheet.geometry.vec import Vec
from cleansheet.motion.branches import Tree
from cleansheet.motion.clip import Clip, retime
from cleansheet.physics.ragdoll.fitting import Fit, fit_links, humanoid_of
from cleansheet.physics.ragdoll.links import Box
from cleansheet.physics.ragdoll.live import FRICTION, ITERATIONS, STEP, Drift, Ragdoll

_LONGEST = 3600.0  # s
_SAME_PLACE = 0.002  # m; a joint that stays this near its offset is written as only turning


@dataclass(frozen=True)
class Push:
    """An impulse in N·s, in the world's axes, on the link that carries `joint`."""

    time: float
    joint: str
    impulse: Vec


def simulate_ragdoll(
    clip: Clip,
    *,
    limp: float | None = None,
    pushes: Sequence[Push] = (),
    pinned: Sequence[str] = (),
    loose: Sequence[str] = (),
    strength: float = 1.0,
    duration: float | None = None,
    boxes: Sequence[Box] = (),
    ground: float | None = 0.0,
    friction: float = FRICTION,
    mass: float | None = None,
    iterations: int = ITERATIONS,
    drift: Drift = "impulses",
) -> Clip:
    """`clip` with mass, on the same skeleton, starting at its first pose and speed.

    Motors of the given `strength` follow the clip, and `pinned` joints follow it exactly, until all let
    go at `limp` seconds. With `loose`, only those joints and what hangs from them are simulated.
    Joints go by their names or by their humanoid roles.
    """
    seconds = (
        clip.duration if duration is None else require_number("duration", duration, low=0, high=_LONGEST)
    )
    times = np.arange(round(seconds * clip.fps) + 1) / clip.fps
    limp = math.inf if limp is None else require_number("limp", limp, low=0.0)
    fit, carriers = _fit(clip, loose, mass)
    held = carriers.copy()
    held[[_link(clip, fit, name) for name in pinned]] = True
    due: dict[int, list[tuple[int, Floats]]] = {}
    for push in pushes:
        time = require_number("A push's time", push.time, low=0.0, high=seconds)
        if len(push.impulse) != 3:
            raise InputError("A push's impulse is three numbers: X, Y and Z in N·s.")
        impulse = np.array([require_number("A push's impulse", part) for part in push.impulse])
        due.setdefault(round(time * clip.fps), []).append((_link(clip, fit, push.joint), impulse))

    steps = math.ceil(1 / (clip.fps * STEP) - 1e-6)
    doll = Ragdoll(
        fit.links,
        boxes=boxes,
        ground=ground,
        friction=friction,
        step=1 / (clip.fps * steps),
        iterations=iterations,
        drift=drift,
    )
    doll.set_strength(strength)
    guide = retime(clip, np.arange(len(times) + 1) / clip.fps, fps=clip.fps)
    positions, rotations = (each[:, fit.joints] for each in guide.world_transforms())
    targets = q.multiply(q.inverse(rotations[:, [link.parent for link in fit.links]]), rotations)
    target_spins = _spins(targets, clip.fps)
    velocities, spins = (positions[1] - positions[0]) * clip.fps, _spins(rotations[:2], clip.fps)[0]
    doll.place(positions[0], rotations[0], velocities=velocities, spins=spins)
    places, turns = positions[:-1].copy(), rotations[:-1].copy()
    for frame, time in enumerate(times[:-1]):
        if time >= limp:
            doll.set_strength(0.0)
        doll.drive(targets[frame + 1], spins=target_spins[frame])
        doll.pin(held if time < limp else carriers, positions[frame + 1], rotations[frame + 1])
        for link, impulse in due.get(frame, ()):
            doll.push(link, impulse)
        doll.advance(steps)
        places[frame + 1], turns[frame + 1] = doll.positions, doll.rotations
    rest = retime(clip, times if loose else np.minimum(times, limp), fps=clip.fps)
    return _written(rest, fit, carriers, places, turns)


def _spins(rotations: Floats, fps: float) -> Floats:
    return q.to_rotvec(q.multiply(rotations[1:], q.inverse(rotations[:-1]))) * fps


def _joint(clip: Clip, name: str) -> int:
    rig = None if name in clip.skeleton.names else humanoid_of(clip)
    return clip.skeleton.index(name if rig is None else rig.roles.get(name, name))


def _link(clip: Clip, fit: Fit, name: str) -> int:
    """The link that carries a joint. A node above the whole body stands for its root."""
    joint, tree = _joint(clip, name), Tree(clip.skeleton)
    for above in sorted(tree.lineage(joint), reverse=True):
        if above in fit.joints:
            return fit.joints.index(above)
    if joint in tree.lineage(fit.joints[0]):
        return 0
    raise InputError(f"Joint {name!r} is not simulated. Name one that is, such as {fit.links[-1].name!r}.")


def _fit(clip: Clip, loose: Sequence[str], mass: float | None) -> tuple[Fit, Bools]:
    """The links, and which of them only carry loose ones and so stay animated."""
    if not loose:
        fit = fit_links(clip, mass=mass)
        return fit, np.zeros(len(fit.links), bool)
    parents, free = clip.skeleton.parents, {_joint(clip, name) for name in loose}
    for joint, parent in enumerate(parents):
        if parent in free:
            free.add(joint)
    fit = fit_links(clip, mass=mass, only=free | ({int(parents[joint]) for joint in free} - {-1}))
    if not free.intersection(fit.joints):
        raise InputError(f"No bone hangs from {loose[0]!r}. Name a joint nearer the root.")
    return fit, np.array([joint not in free for joint in fit.joints])


def _written(clip: Clip, fit: Fit, carriers: Bools, places: Floats, turns: Floats) -> Clip:
    """`clip` with its simulated joints at these world places and turns."""
    translations, rotations, tree = clip.translations.copy(), clip.rotations.copy(), Tree(clip.skeleton)
    simulated = {joint: link for link, joint in enumerate(fit.joints) if not carriers[link]}
    for joint, link in simulated.items():
        if (parent := fit.links[link].parent) >= 0:  # Joints between two links are part of the upper one.
            between = list(set(tree.lineage(joint)) - set(tree.lineage(fit.joints[parent])))
            translations[:, between], rotations[:, between] = translations[0, between], rotations[0, between]
    # One more column, at the origin, stands for the parent of a root.
    world = np.zeros((len(clip), len(clip.skeleton) + 1, 3))
    axes = q.identity(len(clip), len(clip.skeleton) + 1)
    for joint, parent in enumerate(clip.skeleton.parents):
        if joint in simulated:
            back = q.inverse(axes[:, parent])
            rotations[:, joint] = q.multiply(back, turns[:, simulated[joint]])
            offsets = q.rotate(back, places[:, simulated[joint]] - world[:, parent])
            if np.abs(offsets - translations[:, joint]).max() > _SAME_PLACE:
                translations[:, joint] = offsets
        world[:, joint] = world[:, parent] + q.rotate(axes[:, parent], translations[:, joint])
        axes[:, joint] = q.multiply(axes[:, parent], rotations[:, joint])
    return replace(clip, translations=translations, rotations=q.continuous(rotations))
