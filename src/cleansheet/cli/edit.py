"""`cleansheet edit`: the motion editor, in the browser."""

from pathlib import Path
from typing import Annotated

import typer

from cleansheet.cli.motion_files import File, ReadOptions, Take, with_reading
from cleansheet.cli.options import NoBrowser, Port
from cleansheet.cli.output import console
from cleansheet.messages import about


@with_reading
def edit(
    reading: ReadOptions,
    file: File,
    recipe: Annotated[Path | None, typer.Option(metavar="FILE", help="Edits to start from.")] = None,
    port: Port = 8080,
    no_browser: NoBrowser = False,
    take: Take = None,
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
    asset = reading.read(file)
    with about(file), console(stderr=True).status("Opening the clip. The first run compiles the editor."):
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
