"""`cleansheet play`: the game, in the browser."""

import contextlib

from cleansheet.cli import output
from cleansheet.cli.options import KeeperOptions, NoBrowser, Port, with_keeper


@with_keeper
def play(
    options: KeeperOptions,
    port: Port = 8080,
    no_browser: NoBrowser = False,
) -> None:
    """Take on the keeper in your browser, or be him."""
    from cleansheet.app.game.run import GamePage
    from cleansheet.app.server import serve, ticks

    console = output.console(stderr=True)
    goal, keeper = options.make_goal(), options.make_keeper(level="pro")
    with (
        serve("cleansheet", port=port, browser=not no_browser) as server,
        contextlib.closing(GamePage(server, keeper, goal=goal, seed=options.seed)) as page,
    ):
        clock = ticks()
        with console.status("Warming up. The first run compiles the keeper, and later ones start quickly."):
            while page.game is None:
                next(clock)
                page.tick()
        console.print("Ready.")
        for _ in clock:
            page.tick()
