"""`cleansheet clips`: what is in a folder of clips, and how much of the goal it covers."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cleansheet.cli.options import Json, output_files
from cleansheet.cli.output import print_json, print_rows, progress

if TYPE_CHECKING:
    from cleansheet.keeper.clips import Finding


def clips(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that you would give to --clips.")],
    output: Annotated[
        list[Path] | None, output_files("DIR/clips.toml for findings to edit, or a .png of the zones.")
    ] = None,
    character: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A rigged character to play him.")
    ] = None,
    no_fill: Annotated[bool, typer.Option("--no-fill", help="Use these clips alone.")] = False,
    as_json: Json = False,
) -> None:
    """Show which of your clips are saves, and what part of the goal each covers."""
    from cleansheet import files
    from cleansheet.keeper.clips import load_clips, write_findings
    from cleansheet.keeper.coverage import coverage
    from cleansheet.keeper.keeper import Keeper
    from cleansheet.render.output_paths import check_export
    from cleansheet.render.zone_map import zone_picture, zone_text

    for path in output or ():
        check_export(path, suffixes=(".toml", ".png"))
    found = load_clips(folder, progress=partial(progress, description="Reading"))
    zones = coverage(Keeper(clips=found, fill=not no_fill, character=character))
    for path in output or ():
        if path.suffix.lower() == ".toml":
            write_findings(found.findings, path)
        else:
            files.write_bytes(path, zone_picture(zones))
    if as_json:
        entries = [{**asdict(finding), "side": finding.side} for finding in found.findings]
        print_json({"clips": entries, "coverage": zones.shares()})
        return
    used = [finding for finding in found.findings if finding.kind != "skip"]
    print_rows([(finding.name, _describe(finding)) for finding in used])
    if skipped := [(finding.name, finding.reason) for finding in found.findings if finding.kind == "skip"]:
        typer.echo("\nSet aside:")
        print_rows(skipped)
    typer.echo()
    print_rows([("", zone_text(zones))])


def _describe(finding: "Finding") -> str:
    if finding.reach is None:
        return finding.kind
    leaves = "" if finding.take_off is None else f", takes off at {finding.take_off:.2f} s"
    pace = f", slowed {finding.slowed:.1f}×" if finding.slowed > 1.05 else ""
    x, y = finding.reach
    reaches = f"reaches ({x:z.2f}, {y:.2f}) at {finding.contact_time:.2f} s"
    return f"{finding.kind}, {finding.side}{leaves}, {reaches}{pace}"
