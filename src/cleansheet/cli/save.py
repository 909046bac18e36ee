"""`cleansheet save`: one shot."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cleansheet.cli.options import Json, KeeperOptions, RootMotion, output_files, with_keeper
from cleansheet.cli.output import print_json
from cleansheet.errors import InputError

Triple = tuple[float, float, float]


@with_keeper
def save(
    options: KeeperOptions,
    x: Annotated[str, typer.Argument(metavar="X", help="Metres to the kicker's right of the goal's middle.")],
    y: Annotated[str, typer.Argument(metavar="Y", help="Metres up to the ball's centre.")],
    time: Annotated[
        float | None, typer.Option(metavar="S", help="The ball's flight; 1.1 by default.")
    ] = None,
    speed: Annotated[float | None, typer.Option(metavar="M/S", help="Its speed, instead of a time.")] = None,
    origin: Annotated[
        Triple | None,
        typer.Option("--from", metavar="X Y Z", help="Where it is kicked; the penalty spot by default."),
    ] = None,
    spin: Annotated[
        Triple | None,
        typer.Option(metavar="X Y Z", help="Rad/s. +Y curls it to the kicker's left, and -X dips it."),
    ] = None,
    output: Annotated[
        list[Path] | None, output_files("A .glb, .bvh, .png, .gif, .mp4, .html or .csv.")
    ] = None,
    root_motion: RootMotion = False,
    as_json: Json = False,
) -> None:
    """Shoot at a point of the goal, and report or export the save."""
    from cleansheet.football.shot import Shot
    from cleansheet.keeper.match import Match
    from cleansheet.keeper.replay import record
    from cleansheet.render.saves import check_replay_path, write_replay

    target = _number("X", x), _number("Y", y)
    goal = options.make_goal()
    shot = Shot.at(
        *target, time=time, speed=speed, origin=origin or goal.penalty_ball, spin=spin or (0.0, 0.0, 0.0)
    )
    keeper = options.make_keeper()
    for path in output or ():
        check_replay_path(path, simulated=keeper.engine == "physics")
    replay = record(Match(keeper, goal=goal, seed=options.seed), shot)
    for path in output or ():
        write_replay(
            replay,
            path,
            title=f"({target[0]:g}, {target[1]:g}) at {shot.speed:.0f} m/s: {replay.outcome}",
            root_motion=root_motion,
        )

    decision = replay.decision
    if as_json:
        quality = replay.quality()
        print_json(
            {
                "outcome": replay.outcome,
                "contact_time": replay.contact_time,
                "plan_ms": decision.plan_ms if decision else 0.0,
                "clip": decision and decision.clip,
                "from_clips": bool(decision and decision.from_clips),
                "kick_time": next(event.time for event in replay.events if event.kind == "kick"),
                "duration": replay.clip.duration,
                "speed": shot.speed,
                "quality": {**asdict(quality), "failures": quality.failures},
                "files": [str(path) for path in output or ()],
            }
        )
        return
    when = "" if replay.contact_time is None else f", touched at {replay.contact_time:.2f} s"
    source = "" if not options.clips or not decision else " (yours)" if decision.from_clips else " (built in)"
    how = f"The save was {decision.clip!r}{source}." if decision else "He left it."
    typer.echo(f"{replay.outcome.capitalize()}{when}. {how}")
    for path in output or ():
        typer.echo(f"Wrote {path}.")


def _number(name: str, text: str) -> float:
    """Negative numbers must get past the parser, so a mistyped option arrives here too."""
    try:
        return float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        if text.startswith("--"):
            raise InputError(f"There is no option {text}. See `cleansheet save --help`.") from None
        raise InputError(
            f"The target's {name} must be a number of metres, such as 2.5, not {text!r}."
        ) from None
