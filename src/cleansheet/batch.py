"""Motion files by the folder: choosing them, reading them, and writing each in another form."""

import fnmatch
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cleansheet.errors import InputError, InputWarning
from cleansheet.formats.asset import Asset
from cleansheet.formats.reading import ANIMATED, READABLE, choose_take, motion_files, read_asset
from cleansheet.formats.sizing import rig_of, scaled
from cleansheet.formats.writing import make_folder
from cleansheet.messages import about
from cleansheet.motion.character import Character
from cleansheet.motion.clip import Clip
from cleansheet.motion.rig import Rig
from cleansheet.motion.trial import warn_of_doubts
from cleansheet.render.export import export
from cleansheet.render.output_paths import EXPORT_SUFFIXES, check_export, is_picture

Reader = Callable[[Path], Asset]

_MANY_TAKES = (".glb", ".gltf")


def destinations(source: Path, output: Path, *, kind: str | None, aside: Path | None) -> dict[Path, Path]:
    """Where `source`, or each motion file under it but `aside`, is written. `kind` is an extension."""
    suffix = "." + (kind or "glb").lower().removeprefix(".")
    if suffix not in EXPORT_SUFFIXES:
        raise InputError(f"--format must be one of {', '.join(EXPORT_SUFFIXES)}.")
    if source.is_dir():
        return _mirrored(source, output, suffix, aside)
    if output.is_dir():
        return {source: output / (source.stem + suffix)}
    if kind and suffix != output.suffix.lower():
        raise InputError(f"--format {kind} disagrees with the name {output}. Leave it out.")
    return {source: output}


@dataclass(frozen=True, kw_only=True)
class Converter:
    read: Reader
    inputs: Sequence[Path | None]
    """Files that must not be overwritten."""
    take: str | None = None
    target: Asset | None = None
    """The humanoid to retarget to."""
    height: float | None = None
    """With no `target`, the metres to scale each file's own figure to."""
    root_motion: bool = False
    keep_takes: bool = False
    """Whether the target's own animations are written too."""

    def convert(self, source: Path, output: Path) -> None:
        check_export(output, inputs=self.inputs)
        asset = self.read(source)
        if self.height is not None and self.target is None:
            with about(source):
                asset = scaled(asset, self.height)
        clips, character = self._takes(asset, source, output), asset.character
        if self.target is not None:
            from cleansheet.editing.retarget import retarget

            character = self.target.character
            onto = character or next(iter(self.target.clips), self.target.skeleton)
            with about(source):
                clips = tuple(retarget(clip, onto) for clip in clips)
        if self.root_motion and not is_picture(output):
            from cleansheet.synthesis.root_bone import with_root_motion

            with about(source):
                moved, character, _ = with_root_motion(clips, character or Character(clips[0].skeleton, ()))
            clips = tuple(moved)
        export(clips, output, character=character, keep_takes=self.keep_takes or not clips)

    def convert_each(self, jobs: Iterable[tuple[Path, Path]]) -> Iterator[tuple[Path, str | None]]:
        """Each output, and why it was not written if it was not. One bad file does not stop the rest."""
        for source, output in jobs:
            try:
                make_folder(output.parent)
                self.convert(source, output)
            except InputError as error:
                yield output, str(error)
            else:
                yield output, None

    def _takes(self, asset: Asset, source: Path, output: Path) -> tuple[Clip, ...]:
        worth_writing = asset.clips or (asset.character and not self.target)
        if self.take is None and output.suffix.lower() in _MANY_TAKES and worth_writing:
            return asset.clips
        clip = choose_take(asset, self.take, source)
        if self.take is None and len(asset.clips) > 1:
            message = f"{source} has {len(asset.clips)} takes, and only {clip.name!r} is written."
            warnings.warn(f"{message} Choose another with --take.", InputWarning, stacklevel=1)
        return (clip,)


def read_target(file: Path, height: float | None = None) -> Asset:
    """A file to retarget to, `height` metres tall. Refused if it holds no humanoid."""
    asset = read_asset(file)
    with about(file):
        asset = asset if height is None else scaled(asset, height)
        rig = rig_of(asset)
    if asset.character:
        warn_of_doubts(rig, asset.character)
    return asset


def choose_files(source: Path, patterns: Sequence[str]) -> list[Path]:
    """The file `source`, or the motion files under it whose names fit any of `patterns`."""
    if not source.exists():
        raise InputError(f"{source}: no such folder. Name one that holds the clips.")
    if not source.is_dir():
        return [source]
    found = _some_motion(source, motion_files(source))
    chosen = [
        file
        for file in found
        if any(fnmatch.fnmatch(name, pattern) for name in (file.name, file.stem) for pattern in patterns)
    ]
    if not chosen:
        names = ", ".join(file.name for file in found[:5])
        raise InputError(
            f"No file in {source} fits --only {' '.join(patterns)}. It has {names}, for example."
        )
    return chosen


def read_humanoids(files: Iterable[Path], read: Reader) -> tuple[list[Clip], Character | None]:
    """Every humanoid take, named after its file, and the meshes of the first one's file."""
    takes: list[Clip] = []
    character, faults = None, []
    for file in files:
        asset = read(file)
        found = [clip[1:] if asset.t_pose_first else clip for clip in asset.clips]
        if not found:
            faults.append(f"{file} has no animation.")
            continue
        try:
            with about(file):
                Rig.of(found[0])
        except InputError as error:
            faults.append(str(error))
            continue
        character = character if takes else asset.character
        takes += [replace(c, name=f"{file.stem} {c.name}" if len(found) > 1 else file.stem) for c in found]
    if not takes:
        raise InputError(f"There is no humanoid's motion to use. {faults[0]}")
    for fault in faults:
        warnings.warn(f"{fault} It is left out.", InputWarning, stacklevel=1)
    return takes, character


def _mirrored(source: Path, output: Path, suffix: str, aside: Path | None) -> dict[Path, Path]:
    if output.is_file() or (
        not output.exists() and (output.suffix.lower() in READABLE or is_picture(output))
    ):
        raise InputError(f"{source} is a folder, so {output} must be one too. Choose the kind with --format.")
    # What an earlier run wrote into a folder inside the source is no input.
    earlier = output.resolve() if source.resolve() in output.resolve().parents else None
    wanted = [
        file
        for file in motion_files(source)
        if earlier not in file.resolve().parents and (aside is None or file.resolve() != aside.resolve())
    ]
    places: dict[Path, Path] = {}
    for file in _some_motion(source, wanted):
        name = file.relative_to(source)
        place = output / name.with_suffix(suffix)
        places[file] = output / f"{name}{suffix}" if place in places.values() else place
    return places


def _some_motion(folder: Path, files: list[Path]) -> list[Path]:
    if not files:
        raise InputError(f"{folder} holds no motion files. Put some there, as {', '.join(ANIMATED)}.")
    return files
