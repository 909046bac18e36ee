"""`cleansheet convert`: one file or a folder to another format, and onto another character."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cleansheet.cli import motion_files as options
from cleansheet.errors import InputError, InputWarning
from cleansheet.files import check_writable

if TYPE_CHECKING:
    from cleansheet.formats import Asset

_MANY_TAKES = (".glb", ".gltf")
_PICTURES = (".png", ".gif", ".mp4", ".html")  # Named here so that other conversions never load the renderer.


def convert(
    source: Annotated[
        Path, typer.Argument(metavar="IN", help="A motion or character file, or a folder of them.")
    ],
    output: Annotated[
        Path,
        typer.Argument(
            metavar="OUT", help="A .glb, .gltf, .bvh, .png, .gif, .mp4 or .html file, or a folder."
        ),
    ],
    character: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Retarget the motion to this humanoid.")
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option("--format", metavar="EXTENSION", help="What to write into a folder: glb if not given."),
    ] = None,
    take: options.Take = None,
    units: options.Units = None,
    up: options.Up = None,
    fps: options.Fps = None,
    skeleton: options.Asf = None,
    roles: options.Roles = None,
) -> None:
    """Convert motion to another format, or put it on another character."""
    from cleansheet.cli.output import progress

    folder = source.is_dir()
    if folder:
        jobs = _folder_jobs(source, output, _suffix(kind or "glb", "--format"), character)
    elif output.is_dir():
        jobs = {source: output / (source.stem + _suffix(kind or "glb", "--format"))}
    elif _suffix(output.suffix, f"Cannot write {output}: its ending") == _suffix(
        kind or output.suffix, "--format"
    ):
        jobs = {source: output}
    else:
        raise InputError(f"--format {kind} disagrees with the name {output}. Leave it out.")
    converter = _Converter(
        partial(options.open_asset, units=units, up=up, fps=fps, skeleton=skeleton, roles=roles),
        take,
        None if character is None else _open_character(character),
        [file for file in (*jobs, character) if file is not None and file.exists()],
    )
    if not folder:
        converter.run(source, jobs[source])
        options.print_rows([("Wrote", str(jobs[source]))])
        return
    failures = []
    for file in progress(list(jobs), "Converting"):
        try:
            _make_folder(jobs[file].parent)
            converter.run(file, jobs[file])
        except InputError as error:
            failures.append(str(error))
    options.print_rows([("Wrote", f"{len(jobs) - len(failures)} of {len(jobs)} files to {output}")])
    if failures:
        raise InputError(
            "\n  ".join([f"{len(failures)} of {len(jobs)} files were not converted:", *failures])
        )


@dataclass(frozen=True)
class _Converter:
    read: "Callable[[Path], Asset]"
    take: str | None
    target: "Asset | None"
    inputs: Sequence[Path]

    def run(self, source: Path, output: Path) -> None:
        from cleansheet.formats import write
        from cleansheet.formats.reading import choose_take

        check_writable(output)
        if output.exists() and any(output.samefile(file) for file in self.inputs):
            raise InputError(
                f"{output} is an input, and would be overwritten. Choose another name or folder."
            )
        asset, suffix = self.read(source), output.suffix.lower()
        clips, character = asset.clips, asset.character
        keeps_all = suffix in _MANY_TAKES and self.take is None and (clips or (character and not self.target))
        if not keeps_all:
            clips = (choose_take(asset, self.take, source),)
            if self.take is None and len(asset.clips) > 1:
                message = f"{source} has {len(asset.clips)} takes, and only {clips[0].name!r} is written."
                warnings.warn(f"{message} Choose another with --take.", InputWarning, stacklevel=1)
        if self.target is not None:
            from cleansheet.editing.retarget import retarget

            character = self.target.character
            onto = character or next(iter(self.target.clips), self.target.skeleton)
            with options.about(source):
                clips = tuple(retarget(clip, onto) for clip in clips)
        if suffix in _PICTURES:
            from cleansheet.render.output import write_picture

            write_picture(clips[0], output, character=character)
        else:
            write(clips, output, character=character)


def _suffix(extension: str, what: str) -> str:
    from cleansheet.formats import WRITABLE

    suffix = "." + extension.lower().removeprefix(".")
    if suffix not in (*WRITABLE, *_PICTURES):
        raise InputError(f"{what} must be one of {', '.join((*WRITABLE, *_PICTURES))}.")
    return suffix


def _open_character(file: Path) -> "Asset":
    from cleansheet.motion.rig import Rig

    asset = options.open_asset(file)
    with options.about(file):
        Rig.of(asset.skeleton if asset.character or not asset.clips else asset.clips[0])
    return asset


def _folder_jobs(source: Path, output: Path, suffix: str, character: Path | None) -> dict[Path, Path]:
    """Each motion file under `source`, and its place under `output`."""
    from cleansheet.formats import READABLE

    if output.is_file() or (not output.exists() and output.suffix.lower() in (*READABLE, *_PICTURES)):
        raise InputError(f"{source} is a folder, so {output} must be one too. Choose the kind with --format.")
    # What an earlier run wrote into a folder inside the source is no input.
    earlier = output.resolve() if source.resolve() in output.resolve().parents else None
    jobs: dict[Path, Path] = {}
    for file in sorted(source.rglob("*")):
        name = file.relative_to(source)
        motion = file.suffix.lower() in READABLE and file.suffix.lower() != ".asf" and not file.is_dir()
        hidden = any(part.startswith(".") for part in name.parts)
        if not motion or hidden or earlier in file.resolve().parents:
            continue
        if character is None or file.resolve() != character.resolve():
            place = output / name.with_suffix(suffix)
            jobs[file] = output / f"{name}{suffix}" if place in jobs.values() else place
    if not jobs:
        raise InputError(f"{source} holds no motion files. cleansheet reads {', '.join(READABLE)}.")
    return jobs


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the folder {folder}: {error.strerror}. Choose another place."
        ) from error
