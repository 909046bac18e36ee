"""`cleansheet simulate`: a clip performed by a body with mass."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from cleansheet.cli import motion_files as options
from cleansheet.cli.convert import _PICTURES, _suffix
from cleansheet.errors import InputError

if TYPE_CHECKING:
    from cleansheet.formats import Asset
    from cleansheet.motion.clip import Clip
    from cleansheet.physics import Physique
    from cleansheet.physics.tracking.take import Setup

_MJCF = (".xml", ".mjcf")


def simulate(
    file: options.File,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A motion file, a picture or video, or .xml for the body as MJCF. It may repeat.",
        ),
    ] = None,
    balance: Annotated[
        Literal["hips", "spring", "upright", "none"] | None,
        typer.Option(
            help="What holds him up: spring, or hit reactions in the browser. With none, an optimiser."
        ),
    ] = None,
    push: Annotated[
        tuple[float, str, float, float, float] | None,
        typer.Option(metavar="TIME BODY X Y Z", help="One push, in N·s: 1.5 chest 40 0 0."),
    ] = None,
    limp: Annotated[float | None, typer.Option(metavar="TIME", help="When he goes limp.")] = None,
    solver: Annotated[
        Literal["mujoco", "impulse"], typer.Option(help="The impulse solver takes any skeleton.")
    ] = "mujoco",
    strength: Annotated[float, typer.Option(metavar="SHARE", help="The servos' stiffness.")] = 1.0,
    damping: Annotated[float, typer.Option(metavar="RATIO", help="Their damping ratio.")] = 1.0,
    space: Annotated[Literal["parent", "world"], typer.Option(help="Of their targets.")] = "parent",
    mass: Annotated[float | None, typer.Option(metavar="KG", help="By default, from his size.")] = None,
    masses: Annotated[Literal["de-leva", "thesis"], typer.Option(help="How it is shared.")] = "de-leva",
    effort: Annotated[float, typer.Option(metavar="SHARE", help="How long the optimiser looks.")] = 1.0,
    seed: Annotated[int, typer.Option(metavar="N", help="Of the optimiser.")] = 0,
    as_json: options.Json = False,
    port: Annotated[int, typer.Option(metavar="N", help="The page's port.")] = 8080,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")] = False,
    take: options.Take = None,
    units: options.Units = None,
    up: options.Up = None,
    fps: options.Fps = None,
    skeleton: options.Asf = None,
    roles: options.Roles = None,
) -> None:
    """Give a clip mass: a simulated body follows it. With no -o it plays in the browser, to be shoved."""
    from cleansheet.cli.output import print_json
    from cleansheet.formats.reading import choose_take
    from cleansheet.physics import Gains, Physique, Push
    from cleansheet.physics.tracking.take import Setup

    outputs = outputs or []
    bodies = [path for path in outputs if path.suffix.lower() in _MJCF]
    motions = [path for path in outputs if path not in bodies]
    _check(file, outputs)
    if solver == "impulse":
        unsuited = {"--balance spring": balance == "spring", "--balance upright": balance == "upright"}
        unsuited |= {
            "--damping": damping != 1.0,
            "--space": space != "parent",
            "--masses": masses != "de-leva",
        }
        unsuited |= {"MJCF": bool(bodies), "page, so give -o": not (outputs or as_json)}
        for what in (what for what, asked in unsuited.items() if asked):
            raise InputError(f"The impulse solver has no {what}. Or use --solver mujoco.")
    setup = Setup(
        balance=balance or ("hips" if solver == "impulse" else "spring"),
        gains=Gains(strength=strength, damping=damping, space=space),
        pushes=[Push(push[0], push[1], push[2:])] if push else [],
        limp=limp,
        effort=effort,
        seed=seed,
    )
    asset = options.open_asset(file, units=units, up=up, fps=fps, skeleton=skeleton, roles=roles)
    report: dict[str, Any] = {}
    with options.about(file):
        only_body = bool(bodies) and not motions
        source = asset.skeleton if only_body and not asset.clips else (clip := choose_take(asset, take, file))
        if solver == "impulse":
            result, report = _by_impulses(clip, setup, mass)
        else:
            physique = Physique.of(source, character=asset.character, mass=mass, masses=masses)
            if not outputs and not as_json:
                reacting = (balance, push, limp, space) == (None, None, None, "parent")
                return _show(asset, clip, physique, setup, port, browser=not no_browser, reacting=reacting)
            if not only_body:
                result, report = _by_mujoco(clip, physique, setup)
    for path in motions:
        _write(result, path, asset)
    for path in bodies:
        physique.write_mjcf(path)
    if as_json:
        return print_json(report | {"solver": solver, "files": [str(path) for path in outputs]})
    return options.print_rows([*_rows(report), ("Wrote", "\n".join(map(str, outputs)))])


def _check(file: Path, outputs: list[Path]) -> None:
    """Refuse a bad output before any time is spent."""
    from cleansheet.files import check_writable

    for path in outputs:
        if path.suffix.lower() not in _MJCF:
            _suffix(path.suffix, f"Cannot write {path}: unless it is .xml, its ending")
        check_writable(path)
        if path.exists() and file.exists() and path.samefile(file):
            raise InputError(f"{path} is the input, and would be overwritten. Choose another name.")


def _by_mujoco(clip: "Clip", physique: "Physique", setup: "Setup") -> tuple["Clip", dict[str, Any]]:
    from cleansheet.cli.output import progress
    from cleansheet.physics import simulate

    frames = progress(range(len(clip)), "Simulating")
    done = simulate(clip, physique=physique, progress=lambda _: next(frames), **vars(setup))
    list(frames)
    report = {"balance": setup.balance, "mass": physique.mass, "error": done.error, "fell": done.fell}
    return done.clip, report | {"outside_force": done.force, "outside_torque": done.torque}


def _by_impulses(clip: "Clip", setup: "Setup", mass: float | None) -> tuple["Clip", dict[str, Any]]:
    import numpy as np

    from cleansheet.physics.ragdoll import simulate_ragdoll
    from cleansheet.physics.ragdoll.fitting import humanoid_of

    root = "Hips" if humanoid_of(clip) else clip.skeleton.names[0]
    result = simulate_ragdoll(
        clip,
        limp=setup.limp,
        pushes=setup.pushes,
        pinned=[root] if setup.balance == "hips" else [],
        strength=setup.gains.strength,
        mass=mass,
    )
    error = np.linalg.norm(result.world_positions() - clip.world_positions(), axis=-1).mean()
    return result, {"balance": setup.balance, "error": float(error)}


def _rows(report: dict[str, Any]) -> list[tuple[str, str]]:
    from cleansheet.motion.mass import GRAVITY

    rows = []
    if "error" in report:
        rows.append(
            ("Joint error", f"{100 * report['error']:.1f} cm" + ", and he fell" * report.get("fell", 0))
        )
    if "outside_force" in report:
        force, torque = report["outside_force"], report["outside_torque"]
        share = force / (GRAVITY * report["mass"])
        rows.append(
            ("Outside force", f"{force:.0f} N ({share:.0%} of his weight) and {torque:.0f} N·m on average")
        )
    return rows


def _write(clip: "Clip", path: Path, asset: "Asset") -> None:
    if path.suffix.lower() in _PICTURES:
        from cleansheet.render.output import write_picture as write
    else:
        from cleansheet.formats import write  # type: ignore[assignment]
    write(clip, path, character=asset.character)


def _show(
    asset: "Asset",
    clip: "Clip",
    physique: "Physique",
    setup: "Setup",
    port: int,
    *,
    browser: bool,
    reacting: bool,
) -> None:
    from cleansheet.app.server import serve, ticks
    from cleansheet.app.simulate import RATE, SimulatePage
    from cleansheet.physics.tracking.take import Take

    Take(clip, physique, setup)  # Refuses a bad push before a page opens.
    with serve("cleansheet simulate", port=port, browser=browser) as server:
        page = SimulatePage(server, clip, physique, setup, character=asset.character, reacting=reacting)
        for step in ticks(RATE):
            page.step(step)
