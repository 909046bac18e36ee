"""`cleansheet evaluate`: many shots."""

import contextlib
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cleansheet import files
from cleansheet.cli.options import Json, KeeperOptions, output_files, with_keeper
from cleansheet.cli.output import counting
from cleansheet.errors import InputError
from cleansheet.messages import printable

if TYPE_CHECKING:
    from cleansheet.football.attempt import Attempt

_WORTH_A_PROCESS = {"physics": 10, "warp": 1000, "thesis": 1000}  # shots that take longer than starting one
_CURVE_SHOTS = 200


@with_keeper
def evaluate(
    options: KeeperOptions,
    suite: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="grid (the default), penalties, open-play, one-on-one, crosses or rebounds."
        ),
    ] = None,
    shots: Annotated[
        str | None,
        typer.Option(metavar="N|FILE", help="How many (on the grid, random targets), or a CSV of your own."),
    ] = None,
    time: Annotated[
        float | None, typer.Option(metavar="S", help="The ball's flight on the grid; 1.1 by default.")
    ] = None,
    save_rate: Annotated[
        str | None, typer.Option(metavar="RATE", help="Find the skill that saves this share: 0.3 or 30%.")
    ] = None,
    quality: Annotated[bool, typer.Option(help="Measure his motion. It is quicker not to.")] = True,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Processes. By default a long run uses every core.")
    ] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on the Dask scheduler at this address.")
    ] = None,
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a report.")] = None,
    output: Annotated[list[Path] | None, output_files("Results as .json, .csv or .html.")] = None,
    as_json: Json = False,
) -> None:
    """Take many shots, and report what he saves and how well he moves. Repeat --engine to compare."""
    from cleansheet.keeper import evaluation
    from cleansheet.keeper.evaluation import export
    from cleansheet.keeper.skill import Skill
    from cleansheet.render import score_tables
    from cleansheet.workers import Workers, cores

    paths = _checked(report, output or [], shots)
    if jobs is not None and cluster is not None:
        raise InputError("Give --jobs or --cluster, not both. A cluster has its own workers.")
    if save_rate is not None and options.level is not None:
        raise InputError("--save-rate finds the level. Leave out --level.")
    goal, seed, attempts = options.make_goal(), options.seed, _attempts(suite, shots, time, options)
    keepers = options.make_keepers(level="perfect" if suite in (None, "grid") else "pro")
    if jobs is None:
        work = sum(len(attempts) / _WORTH_A_PROCESS[keeper.engine] for keeper in keepers)
        jobs = min(max(int(work * (1 if save_rate is None else 3)), 1), cores())

    extra, found, curves = {}, [], []
    with Workers(jobs, cluster=cluster) as workers:
        if save_rate is not None:
            fixed = options.fixed_skills()
            with counting("Finding the skill", None) as advance:
                extra["level"] = evaluation.find_skill(
                    keepers[0], attempts, _share(save_rate), fixed=fixed, goal=goal, seed=seed,
                    jobs=workers, progress=advance,
                )  # fmt: skip
            keepers = [one.replace(level=replace(Skill.of(extra["level"]), **fixed)) for one in keepers]
        for keeper in keepers:
            with counting(f"Shots at the {keeper.engine} engine", len(attempts)) as advance:
                found.append(
                    evaluation.evaluate(
                        keeper,
                        attempts,
                        goal=goal,
                        seed=seed,
                        jobs=workers,
                        quality=quality,
                        progress=advance,
                    )
                )
            if any(path.suffix.lower() == ".html" for path in paths):
                some = attempts[:: -(-len(attempts) // _CURVE_SHOTS)]
                with counting("The offset curve", None) as advance:
                    curves.append(
                        evaluation.offset_curve(
                            keeper, some, goal=goal, seed=seed, jobs=workers, progress=advance
                        )
                    )

    for path in paths:
        if path.suffix.lower() == ".html":
            from cleansheet.render.report import write_report

            write_report(found, path, offset_curves=curves)
        else:
            lines = (
                export.csv_lines(found) if path.suffix.lower() == ".csv" else export.json_lines(found, extra)
            )
            files.write_bytes(path, b"".join(map(str.encode, lines)))
    if as_json:
        sys.stdout.writelines(export.json_lines(found, extra))
        return
    typer.echo(printable("\n".join(score_tables.plain_text(found))))
    if extra:
        typer.echo(f"\n--level {extra['level']:g} comes nearest: it saves {found[0].rate}.")
    for path in paths:
        typer.echo(f"Wrote {path}.")


def _checked(report: Path | None, output: list[Path], shots: str | None) -> list[Path]:
    if report and report.suffix.lower() != ".html":
        raise InputError(f"Cannot write {report}: a report is a web page. End its name with .html.")
    paths = [*output, *filter(None, [report])]
    for path in paths:
        if path.suffix.lower() not in (".json", ".csv", ".html"):
            raise InputError(f"Cannot write results to {path}. End its name with .json, .csv or .html.")
        files.check_writable(path)
        if shots and path.resolve() == Path(shots).resolve():
            raise InputError(f"Writing {path} would replace your shots. Choose another name.")
    return paths


def _attempts(
    name: str | None, shots: str | None, time: float | None, options: KeeperOptions
) -> "Sequence[Attempt]":
    from cleansheet.keeper.evaluation import read_shots, suite

    try:
        count = None if shots is None else int(shots.replace(",", ""))
    except ValueError:
        assert shots is not None
        if not (Path(shots).suffix[1:].isalpha() or Path(shots).exists()):
            raise InputError(f"--shots takes a whole number or a CSV file, not {shots!r}.") from None
        if name is not None:
            raise InputError("Give --suite or a file of shots, not both.") from None
        return read_shots(shots, time=time, goal=options.make_goal())
    return suite(name or "grid", count, goal=options.make_goal(), seed=options.seed, time=time)


def _share(text: str) -> float:
    with contextlib.suppress(ValueError):
        share = float(text.removesuffix("%").replace(",", ".")) / (100.0 if text.endswith("%") else 1.0)
        if 0.0 <= share <= 1.0:
            return share
    raise InputError(f"The save rate must be a share such as 0.3, or a percentage such as 30%, not {text!r}.")
