"""`cleansheet info`: what a file holds."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cleansheet.cli.motion_files import File, ReadOptions, Take, with_reading
from cleansheet.cli.options import Json
from cleansheet.cli.output import print_json, print_rows
from cleansheet.errors import InputError

if TYPE_CHECKING:
    from cleansheet.formats import Asset
    from cleansheet.motion import Clip
    from cleansheet.motion.rig import Rig


@with_reading
def info(
    reading: ReadOptions,
    file: File,
    as_json: Json = False,
    take: Take = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .png of the mapping and the colliders."),
    ] = None,
) -> None:
    """Show a file's joints, animations, units and humanoid mapping."""
    from cleansheet.formats.reading import choose_take
    from cleansheet.render.output_paths import check_export

    if output is not None:
        check_export(output, inputs=[file], suffixes=(".png",))
    asset = reading.read(file)
    clip = choose_take(asset, take, file) if asset.clips or take is not None else None
    rig, body = _body(asset, clip)
    facts = {"file": str(file), **_contents(asset, clip), **body}
    if output is not None:
        _draw(asset, rig, facts, output)
    if as_json:
        print_json(facts)
        return
    _show(facts)
    if output is not None:
        print_rows([("Wrote", str(output))])


def _contents(asset: "Asset", clip: "Clip | None") -> dict[str, Any]:
    meshes = asset.character.meshes if asset.character else ()
    return {
        "joints": list(asset.skeleton.names),
        "take": None if clip is None else clip.name,
        "frames": 0 if clip is None else len(clip),
        "fps": None if clip is None else clip.fps,
        "duration": 0.0 if clip is None else clip.duration,
        "takes": [
            {"name": c.name, "frames": len(c), "fps": c.fps, "duration": c.duration} for c in asset.clips
        ],
        "units": asset.units,
        "up": asset.up,
        "t_pose_first": asset.t_pose_first,
        "meshes": len(meshes),
        "triangles": sum(len(mesh.faces) for mesh in meshes),
    }


def _body(asset: "Asset", clip: "Clip | None") -> "tuple[Rig | None, dict[str, Any]]":
    from cleansheet.formats.sizing import rig_of
    from cleansheet.motion.branches import Tree
    from cleansheet.motion.fitting import stature
    from cleansheet.motion.humanoid import BODY, ROLES
    from cleansheet.motion.rig import Rig
    from cleansheet.motion.trial import doubts

    try:
        rig = rig_of(asset) if asset.character or clip is None else Rig.of(clip)
    except InputError as error:
        return None, {"height": Tree(asset.skeleton).height(), "humanoid": None, "not_humanoid": str(error)}
    roles, names = dict(rig.roles), asset.skeleton.names
    return rig, {
        "height": stature(asset.character, rig) if asset.character else rig.height,
        "humanoid": roles,
        "made_up": [role for role in ROLES[:BODY] if role not in roles],
        "followers": [
            n for n, moves in zip(names, rig.linkage.driven, strict=True) if moves and n not in roles.values()
        ],
        "doubts": doubts(rig, asset.character, clip),
    }


def _draw(asset: "Asset", rig: "Rig | None", facts: dict[str, Any], path: Path) -> None:
    from cleansheet.files import write_bytes
    from cleansheet.render.rig_picture import rig_picture

    notes = (
        [facts["not_humanoid"]] if rig is None else facts["doubts"] or ["The trial pose shows nothing wrong."]
    )
    write_bytes(path, rig_picture(asset.skeleton, asset.character, rig, notes))


def _show(facts: dict[str, Any]) -> None:
    from cleansheet.formats.space import UNITS
    from cleansheet.motion.humanoid import ROLES

    size = facts["units"]
    unit = next((name for name, metres in UNITS.items() if abs(size / metres - 1.0) < 1e-4), f"{size:g} m")
    takes = [
        f"{take['name']}: {take['frames']} frames at {take['fps']:.4g} fps, {take['duration']:.2f} s"
        for take in facts["takes"]
    ]
    rows = [
        ("File", facts["file"]),
        ("Units", f"{unit}, {facts['up'].upper()} up"),
        ("Height", f"{facts['height']:.2f} m"),
        ("Joints", str(len(facts["joints"]))),
        ("Meshes", f"{facts['meshes']}, {facts['triangles']:,} triangles" if facts["meshes"] else "none"),
        ("Takes", "\n".join(takes) or "none"),
    ]
    if facts["t_pose_first"]:
        rows.append(("First frame", "a reference pose"))
    if (found := facts["humanoid"]) is None:
        print_rows([*rows, ("Names", ", ".join(facts["joints"])), ("Humanoid", facts["not_humanoid"])])
        return
    rows.append(("Humanoid", f"{len(found)} of {len(ROLES)} roles"))
    if facts["made_up"]:
        rows.append(("Made up", ", ".join(facts["made_up"])))
    rows += [(f"  {role}", joint) for role, joint in found.items()]
    if facts["followers"]:
        rows.append(("Also driven", ", ".join(facts["followers"])))
    if spare := [name for name in facts["joints"] if name not in (*found.values(), *facts["followers"])]:
        rows.append(("No role", ", ".join(spare)))
    rows.append(("Trial pose", "\n".join(facts["doubts"]) or "nothing looks wrong"))
    print_rows(rows)
