"""`cleansheet puppet`: play a simulated figure by hand, in the browser."""

from pathlib import Path
from typing import Annotated

import typer

from cleansheet import files
from cleansheet.cli import output
from cleansheet.errors import InputError


def puppet(
    figure: Annotated[
        str, typer.Argument(metavar="FIGURE", help="lamp, cat, biped, keeper, or a TOML file.")
    ],
    out: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="Where the take is written.")
    ] = None,
    demo: Annotated[
        str | None, typer.Option(metavar="NAME", help="Play recorded inputs. With -o, no page opens.")
    ] = None,
    show: Annotated[bool, typer.Option("--print", help="Print a built-in figure's file, to change.")] = False,
    port: Annotated[int, typer.Option(metavar="N", help="The page's port.")] = 8080,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")] = False,
) -> None:
    """Play a simulated figure with the pointer and keys.

    The page saves a take as GLB. With -o, the take is also written on Ctrl-C.
    """
    from cleansheet.control.puppets import Puppet, load_figure
    from cleansheet.control.puppets.looks import flat_character, props
    from cleansheet.control.puppets.reading import built_in_text
    from cleansheet.control.puppets.session import Session
    from cleansheet.formats.writing import WRITABLE, write
    from cleansheet.keeper.figure import figure as keeper_figure

    if show:
        print(built_in_text(figure), end="")
        return
    if out is not None:
        if out.suffix.lower() not in WRITABLE:
            raise InputError(f"Cannot write {out}. The name must end in one of {', '.join(WRITABLE)}.")
        files.check_writable(out)
    played = Puppet(load_figure(figure))
    skeleton = played.body.skeleton
    character = flat_character(played.figure, skeleton) if played.figure.links else keeper_figure(skeleton)
    if demo is not None and out is not None:
        played.replay(demo)
    else:
        from cleansheet.app.puppet import RATE, PuppetPage
        from cleansheet.app.server import serve, ticks

        session = Session(played)
        if demo is not None:
            session.show(demo)
        played.copy().step()  # The first run compiles the solver, which a page should not wait for.
        with serve("cleansheet puppet", port=port, browser=not no_browser) as server:
            page = PuppetPage(server, session, character)
            for seconds in ticks(RATE):
                page.tick(seconds)
        played = session.last_played
    if out is None:
        return
    if not played.time:
        output.console(stderr=True).print(f"Nothing was played, so {out} was not written.")
        return
    write(played.take(), out, character=character, props=props(played.figure))
    output.console(stderr=True).print(f"Wrote {played.time:.1f} s to {out}.")
