"""`cleansheet scene`: one scene with scripted attackers."""

from pathlib import Path
from typing import Annotated

import typer

from cleansheet.cli.options import KeeperOptions, RootMotion, output_files, with_keeper
from cleansheet.errors import InputError


@with_keeper
def scene(
    options: KeeperOptions,
    name: Annotated[str, typer.Argument(metavar="SUITE", help="one-on-one, crosses or rebounds.")],
    index: Annotated[int, typer.Argument(metavar="N", min=0, help="Which of its scenes, from 0.")] = 0,
    output: Annotated[list[Path] | None, output_files("A .glb, .bvh, .png, .gif, .mp4 or .html.")] = None,
    root_motion: RootMotion = False,
) -> None:
    """Play a dribble, a cross or a rebound, as `evaluate` does, and report or export it."""
    from cleansheet.keeper.evaluation import scenes, suites
    from cleansheet.keeper.evaluation.staging import stage
    from cleansheet.render.saves import check_replay_path, write_replay

    if name not in scenes.DRAWN:
        raise InputError(f"There are no scenes in {name!r}. Use {', '.join(scenes.DRAWN)}.")
    for path in output or ():
        check_replay_path(path)
    goal, (keeper, *_) = options.make_goal(), options.make_keepers(level="pro")
    drawn = suites.suite(name, index + 1, goal=goal, seed=options.seed)[index]
    assert isinstance(drawn, scenes.Scene)
    replay = stage(keeper, drawn, goal, suites.match_seed(options.seed, index)).replay
    title = f"{name} {index} ({drawn.kind}): {replay.outcome}"
    for path in output or ():
        write_replay(replay, path, title=title, root_motion=root_motion)
    typer.echo(f"{title.capitalize()}.")
    for path in output or ():
        typer.echo(f"Wrote {path}.")
