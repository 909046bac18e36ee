"""Reading a folder of clips into saves."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import numpy as np

from cleansheet.errors import InputError, InputWarning
from cleansheet.files import PathLike
from cleansheet.formats.reading import ANIMATED, motion_files, read_asset
from cleansheet.keeper.clips import sending, stepping, tidy
from cleansheet.keeper.clips.findings import SAVE_KINDS, Finding, Note, read_notes
from cleansheet.keeper.clips.sending import Sending
from cleansheet.keeper.clips.stepping import Stepping
from cleansheet.keeper.clips.study import Study
from cleansheet.keeper.repertoire import Kind, Reference
from cleansheet.motion import humanoid as h
from cleansheet.motion.clip import Clip
from cleansheet.motion.rig import Rig
from cleansheet.synthesis import facing

_FURTHEST_BALL = 1.2  # m from where his hands are


@dataclass(frozen=True, eq=False, kw_only=True)
class ClipSet:
    """A folder's clips, made ready. Each is on the standard skeleton of its own file's proportions."""

    findings: tuple[Finding, ...]
    saves: tuple[Reference, ...]
    idle: Clip | None
    get_ups: tuple[Clip, ...]
    rig: Rig
    """Of the first save."""
    sendings: tuple[Sending, ...] = ()
    """Rolls, throws, punts and kicks. He uses the first of each."""
    gaits: tuple[Stepping, ...] = ()
    """Side steps, walks, runs and back-pedals. He uses the straightest of each."""


def load_clips(folder: PathLike, *, progress: Callable[[list[Path]], Iterable[Path]] = iter) -> ClipSet:
    """Every animation in `folder` and below it. A file that cannot be used is set aside, with the reason."""
    root = Path(folder)
    if not root.is_dir():
        raise InputError(f"{root} is not a folder. Name the folder that holds the clips.")
    clips, findings = _read_all(root, progress)
    notes, rigs = _match_notes(root, [*clips, *(finding.name for finding in findings)]), _Rigs(clips.values())
    saves: dict[Reference, Rig] = {}
    others: dict[str, list[Clip]] = {"idle": [], "get_up": [], "skip": []}
    sendings, gaits = [], []
    for name, clip in clips.items():
        try:
            rig = rigs.of(clip)
        except InputError as error:
            findings.append(_set_aside(name, error))
            continue
        finding, made = _examine(name, rig.to_standard(clip), notes.get(name, Note(name)))
        findings.append(finding)
        if isinstance(made, Reference):
            saves[made] = rig
        elif isinstance(made, Sending):
            sendings.append(made)
        elif isinstance(made, Stepping):
            gaits.append(made)
        else:
            others[finding.kind].append(made)
    findings.sort(key=lambda finding: finding.name)
    if not saves:
        reasons = "; ".join(f"{finding.name} {finding.reason}" for finding in findings[:3])
        raise InputError(
            f"None of the clips in {root} is a save: {reasons}. "
            "If one is, give its contact time in ball_contacts.csv, under the headings file and time_s."
        )
    first = next(iter(saves))
    return ClipSet(
        findings=tuple(findings),
        saves=tuple(saves),
        idle=min(
            others["idle"], key=lambda idle: sum(_unlike(idle, save.clip) for save in saves), default=None
        ),
        get_ups=tuple(map(tidy.unhurried_get_up, others["get_up"])),
        rig=saves[first],
        sendings=tuple(sendings),
        gaits=tuple(gaits),
    )


def _read_all(
    root: Path, progress: Callable[[list[Path]], Iterable[Path]]
) -> tuple[dict[str, Clip], list[Finding]]:
    paths = motion_files(root)
    if not paths:
        raise InputError(f"{root} holds no clips. Put {', '.join(sorted(ANIMATED))} files in it.")
    clips, findings = {}, []
    for path in progress(paths):
        name = path.relative_to(root).as_posix()
        try:
            asset = read_asset(path)
        except InputError as error:
            findings.append(_set_aside(name, error))
            continue
        if not asset.clips:
            findings.append(Finding(name=name, kind="skip", reason="has no animation"))
        for clip in asset.clips:
            label = f"{name}:{clip.name}" if len(asset.clips) > 1 else name
            if asset.t_pose_first and len(clip) > 1:  # The second frame stands in for it, to keep the clock.
                frames = [1, *range(1, len(clip))]
                clip = Clip(clip.skeleton, clip.translations[frames], clip.rotations[frames], fps=clip.fps)
            clips[label] = clip
    return clips, findings


def _set_aside(name: str, error: InputError) -> Finding:
    warnings.warn(f"Leaving out {name}. {error}", InputWarning, stacklevel=2)
    return Finding(name=name, kind="skip", reason=f"cannot be used: {error}")


def _match_notes(root: Path, names: list[str]) -> dict[str, Note]:
    """A note may name its clip in any case, and without the extension."""
    known = {str(Path(name).with_suffix("")).casefold(): name for name in names}
    known |= {name.casefold(): name for name in names}
    notes: dict[str, Note] = {}
    for typed, note in read_notes(root):
        name = typed if typed in names else known.get(typed.strip().replace("\\", "/").casefold())
        if name is None:
            warnings.warn(f"{note.place}: there is no clip {typed!r} in {root}.", InputWarning, stacklevel=2)
        elif (earlier := notes.get(name)) and note.contact_time is None:
            notes[name] = replace(earlier, kind=note.kind, ball=note.ball or earlier.ball)
        else:
            notes[name] = note
    return notes


class _Rigs:
    """One rig for all the clips of a skeleton. The calmest of them shows best how he stands."""

    def __init__(self, clips: Iterable[Clip]) -> None:
        calm_last = sorted(clips, key=lambda clip: -float(np.ptp(clip.rotations, axis=0).sum()))
        upright = sorted(calm_last, key=lambda clip: bool(clip.world_positions()[0, :, 1].max() > 1.2))
        self._calmest = {self._key(clip): clip for clip in upright}

    def of(self, clip: Clip) -> Rig:
        return Rig.of(self._calmest[self._key(clip)])

    @staticmethod
    def _key(clip: Clip) -> tuple[object, ...]:
        rest = clip.skeleton
        return rest.names, (rest.offsets.round(3) + 0.0).tobytes(), (rest.rotations.round(3) + 0.0).tobytes()


def _examine(name: str, standard: Clip, note: Note) -> tuple[Finding, Reference | Sending | Stepping | Clip]:
    clip, place = tidy.on_the_line(standard)
    study = Study(replace(clip, name=name))
    if note.kind in stepping.KINDS or (note.kind is None and note.contact_time is None):
        if (gait := stepping.recognise(study, note.kind)) and stepping.usable(gait):
            return Finding(name=name, kind=gait.kind, reason="is a step or a run"), gait
        if gait:
            return Finding(name=name, kind="skip", reason="is a step or a run at an angle to his trunk"), clip
        if note.kind:
            raise InputError(f"{note.place}: it is not two or more regular steps, as a {note.kind} is.")
    kind, found = study.verdict()
    if note.kind in sending.KINDS or (kind == "skip" and note.kind is None and note.contact_time is None):
        if sent := sending.recognise(study, note.kind):
            return Finding(name=name, kind=sent.kind, reason=f"is how he {sent.kind}s the ball"), sent
        if note.kind:
            raise InputError(f"{note.place}: no hand or foot swings forward as in a {note.kind}.")
    if note.kind is not None and note.kind not in SAVE_KINDS:
        reason = found if kind == note.kind and isinstance(found, str) else "is marked so"
        return Finding(name=name, kind=note.kind, reason=reason), study.clip
    contact = found if note.contact_time is None else note.contact_time
    if isinstance(contact, str):
        if note.kind is not None:
            raise InputError(f"{note.place}: it {contact}. To use it as a save, give its contact_time.")
        return Finding(name=name, kind=kind, reason=contact), study.clip
    if not 0.0 < contact <= clip.duration:
        raise InputError(f"{note.place}: the contact time must be within the clip's {clip.duration:.2f} s.")
    ball = hands = study.ball_at(contact)
    if note.ball is not None:
        ball = facing.to_world(place, note.ball)
        if np.linalg.norm(np.subtract(ball, hands)) > _FURTHEST_BALL:
            raise InputError(
                f"{note.place}: that ball is nowhere near his hands. Give it in metres, with Y up."
            )
    kind = note.kind or study.kind_at(contact)
    paced, paced_contact = tidy.at_human_pace(study, contact, ball)
    finding = Finding(
        name=name,
        kind=kind,
        contact_time=contact,
        take_off=study.take_off(contact),
        reach=ball[:2],
        ball=note.ball,
        slowed=paced_contact / (contact - study.first_movement(contact)),
    )
    label = name if ":" in name else Path(name).with_suffix("").as_posix()
    return finding, Reference(
        name=label, kind=cast(Kind, kind), clip=paced, contact_time=paced_contact, ball=ball
    )


def _unlike(a: Clip, b: Clip) -> float:
    """How different two clips' first poses are."""
    return float(np.abs(a[:1].world_positions() - b[:1].world_positions())[0, : h.BODY].sum())
