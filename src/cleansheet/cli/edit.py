"""`cleansheet edit`: the motion editor, in the browser."""

from pathlib import Path
from typing import Annotated

import typer

from cleansheet.cli import motion_files as options


def edit(
    file: options.File,
    recipe: Annotated[Path | None, typer.Option(metavar="FILE", help="Edits to start from.")] = None,
    port: Annotated[int, typer.Option(metavar="N", help="The page's port.")] = 8080,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")] = False,
    take: options.Take = None,
    units: options.Units = None,
    up: options.Up = None,
    fps: options.Fps = None,
    skeleton: options.Asf = None,
    roles: options.Roles = None,
) -> None:
    """Edit a humanoid's motion in the browser. The file itself is never changed.

    On Ctrl-C the recipe so far is printed.
    """
    from cleansheet.app.editor.page import Editor
    from cleansheet.app.editor.session import Session
    from cleansheet.app.server import serve, ticks
    from cleansheet.editing import key_poses, load_recipe
    from cleansheet.formats.reading import choose_take

    start = None if recipe is None else load_recipe(recipe)
    asset = options.open_asset(file, units=units, up=up, fps=fps, skeleton=skeleton, roles=roles)
    with options.about(file):
        clip = choose_take(asset, take, file)
        key_poses(clip)  # Refuses a clip too short to edit before a page opens.
        session = Session(clip, start)
    with serve("cleansheet edit", port=port, browser=not no_browser) as server:
        editor = Editor(server, session, name=file.stem, character=asset.character)
        try:
            for step in ticks(30.0):
                editor.tick(step)
        finally:
            if session.recipe.edits:
                print(session.recipe.to_json(), end="")
