"""The command line. Each command is the function of its name, in the module of its name."""

import atexit
import gc
import importlib
import inspect
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any

import typer

from cleansheet.cli.output import reporting_compilation
from cleansheet.errors import InputError, InputWarning
from cleansheet.messages import printable

__all__ = ["main"]

_COMMANDS = {
    "The keeper": ("play", "save", "scene", "evaluate", "clips", "export", "pack", "bake"),
    "Motion files": ("info", "check", "convert"),
    "The toolkit": ("edit", "apply", "follow", "simulate", "puppet", "solve"),
}
_TAKES_NEGATIVE_NUMBERS = ("save",)


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Give it a shot, and a goalkeeper saves it like a person.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for panel, names in _COMMANDS.items():
        for name in names:
            command = getattr(importlib.import_module(f"cleansheet.cli.{name}"), name)
            settings = {"ignore_unknown_options": name in _TAKES_NEGATIVE_NUMBERS}
            # Left to itself, the list of commands cuts each summary to one row of the terminal.
            summary = inspect.cleandoc(command.__doc__ or "").partition("\n")[0]
            app.command(name, short_help=summary, rich_help_panel=panel, context_settings=settings)(command)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit. Bad input gives one plain message and the exit code 2."""
    atexit.register(gc.freeze)  # Spares a last collection of Numba's objects, a tenth of a short command.
    if isinstance(sys.stdout, io.TextIOWrapper):  # The locale may lack the letters of a joint's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    with warnings.catch_warnings():
        usual = warnings.showwarning

        def show(message: Warning | str, category: type[Warning], *rest: Any, **named: Any) -> None:
            if issubclass(category, InputWarning):
                _say(f"Warning: {message}")
            else:
                usual(message, category, *rest, **named)

        warnings.showwarning = show
        try:
            with reporting_compilation():
                build_app()(arguments, prog_name="cleansheet")
        except InputError as error:
            _say(f"Error: {error}")
            sys.exit(2)
        except BrokenPipeError:  # Whoever was reading has seen enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)
