"""From whole takes to the clips of a pack: saves, get-ups, idles and shuffles, which all chain."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cleansheet.geometry import quaternions, vec
from cleansheet.geometry.arrays import Floats
from cleansheet.keeper.build import Build
from cleansheet.keeper.keeper import Keeper
from cleansheet.keeper.pack import joins
from cleansheet.keeper.pack.takes import Take
from cleansheet.keeper.replay import FPS
from cleansheet.motion import body
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip, resample, retime

SET, HOLDING = "set", "_holding"

_REACHING = 0.45  # s before the ball by which his hands may have set off
_INTO_GET_UP = round(0.33 * FPS)  # frames in which a save's own get-up gives way to the shared one
_LEAVING, _STANDING = 0.2, 0.3  # s over which a clip leaves a shared pose, or comes into one
_LETTING_GO = 0.5  # s
_NEAR_HOME = 0.45  # m within which a standing save ends with the step back to where he began
_SHUFFLES = {"short": 0.5, "long": 1.5}  # m
_WAYS = {"left": (1.0, 0.0, 0.0), "right": (-1.0, 0.0, 0.0), "forward": vec.Z, "back": (0.0, 0.0, -1.0)}


@dataclass(frozen=True, eq=False, kw_only=True)
class Cut:
    """A clip of the pack, on the keeper's standard skeleton."""

    kind: str
    clip: Clip
    poses: tuple[str, str]
    """The shared poses that it starts and ends in."""
    end: Floats
    """(3,): the spot on the ground from which the next clip plays."""
    take: Take | None = None
    contact: float = 0.0
    """The take's, on this clip's clock. It falls on a frame."""


def cut(keeper: Keeper, takes: Sequence[Take], *, fps: float) -> list[Cut]:
    """The clips for `takes`, and those that lead from each back to the set position."""
    loop = keeper.library.set_position
    idle = keeper.cast.standard_clip(body.bodies_of(loop), np.zeros(len(loop)), fps=loop.fps, name="idle")
    idles = {SET: idle}
    if catches := [take for take in takes if take.kind == "catch"]:
        chest = min(catches, key=lambda take: math.dist(take.target, (0.0, 1.2 * keeper.build.size)))
        idles[SET + HOLDING] = replace(joins.with_arms_of(idle, chest.clip), name="idle" + HOLDING)
    risings = _risings(takes)
    get_ups = {name: clip[_INTO_GET_UP:] for name, clip in risings.items()}
    poses = {name: clip[:1] for name, clip in (idles | get_ups).items()}
    cuts = [
        Cut(kind="idle", clip=resample(clip, fps), poses=(name, name), end=np.zeros(3))
        for name, clip in idles.items()
    ]
    cuts += _between(get_ups, poses, keeper.build, fps)
    return cuts + [_save(take, poses, risings, keeper.build, fps) for take in takes]


def ends_in(take: Take) -> str:
    """The name of the shared pose in which the take's save ends."""
    held = HOLDING if take.kind == "catch" else ""
    if take.rises is None:
        return SET + held
    on_right = quaternions.rotate(take.clip.rotations[take.rises, h.HIPS], vec.X)[1] > 0.0
    return f"down_{'right' if on_right else 'left'}{held}"


def _risings(takes: Sequence[Take]) -> dict[str, Clip]:
    """For each way of lying, the get-up of the take whose pose is most like all the others'."""
    groups: dict[str, list[Clip]] = {}
    saved = {ends_in(take) for take in takes if take.kind != "miss"}
    for take in takes:  # After a goal he is in no hurry, so that get-up is shared only for want of another.
        if take.rises is not None and (take.kind != "miss" or ends_in(take) not in saved):
            rising = take.clip[take.rises :]
            groups.setdefault(ends_in(take), []).append(
                joins.moved(rising, -joins.hips_of(rising)[_INTO_GET_UP] * joins.LEVEL)
            )
    chosen = {}
    for name, clips in sorted(groups.items()):
        points = np.array([clip[_INTO_GET_UP:][:1].world_positions()[0, : h.BODY] for clip in clips])
        chosen[name] = clips[int(np.square(points - points.mean(axis=0)).sum(axis=(1, 2)).argmin())]
    return chosen


def _between(
    risings: Mapping[str, Clip], poses: Mapping[str, Clip], build: Build, fps: float
) -> Iterator[Cut]:
    def finished(kind: str, name: str, clip: Clip, first: str, last: str, end: Floats, within: float) -> Cut:
        clip = joins.ending_in(resample(clip, fps), joins.moved(poses[last], end), build, within=within)
        clip = joins.starting_in(clip, poses[first], within=_LEAVING)
        return Cut(kind=kind, clip=replace(clip, name=name), poses=(first, last), end=end)

    if (held := SET + HOLDING) in poses:
        clip = joins.still(poses[held], _LETTING_GO)
        yield finished("let_go", "let_go", clip, held, SET, np.zeros(3), _LETTING_GO)
    for down, rising in risings.items():
        standing = SET + HOLDING * down.endswith(HOLDING)
        end = joins.end_of(rising, poses[standing])
        clip = joins.stepping_to(rising, poses[standing], build, end)
        yield finished("get_up", down.replace("down", "get_up"), clip, down, standing, end, _STANDING)
    for way, direction in _WAYS.items():
        for length, metres in _SHUFFLES.items():
            end = metres * build.size * np.array(direction)
            clip = joins.stepping_to(joins.still(poses[SET], 1.0 / FPS), poses[SET], build, end)
            yield finished("shuffle", f"shuffle_{way}_{length}", clip, SET, SET, end, _STANDING)


def _save(
    take: Take, poses: Mapping[str, Clip], risings: Mapping[str, Clip], build: Build, fps: float
) -> Cut:
    last = ends_in(take)
    clip = take.clip if take.rises is None else take.clip[: take.rises + _INTO_GET_UP + 1]
    end = joins.end_of(clip, poses[last])
    if take.rises is None:
        end = end * (np.linalg.norm(end) > _NEAR_HOME)
        clip = joins.stepping_to(clip, poses[last], build, end)
    else:
        clip = joins.running_into(clip, joins.moved(risings[last][: _INTO_GET_UP + 1], end))
    before = math.ceil((take.contact - max(min(take.start, take.contact - _REACHING), 0.0)) * fps)
    after = max(math.floor((clip.duration - take.contact) * fps), 1)
    clip = retime(clip, take.contact + np.arange(-before, after + 1) / fps, fps=fps)
    within = min(_STANDING, after / fps)
    clip = joins.ending_in(clip, joins.moved(poses[last], end), build, within=within)
    clip = joins.starting_in(clip, poses[SET], within=min(_LEAVING, before / fps))
    return Cut(
        kind=take.kind,
        clip=replace(clip, name=_name(take)),
        poses=(SET, last),
        end=end,
        take=take,
        contact=before / fps,
    )


def _name(take: Take) -> str:
    """Such as catch_left_131_055: his side, then the target's centimetres across and up."""
    x, y = take.target
    side = "left" if x > 0.0 else "right" if x < 0.0 else "middle"
    return f"{take.kind}_{side}_{100 * abs(x):03.0f}_{100 * y:03.0f}"
