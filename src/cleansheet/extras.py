"""Libraries that come with an extra, and how to get one that is missing."""

from importlib import import_module
from types import ModuleType

from cleansheet.errors import InputError


def needs(purpose: str, extra: str) -> str:
    """The message for a missing extra. The project is on no index, so it is installed from its clone."""
    return f'{purpose} needs the {extra} extra. In your clone of cleansheet, run: pip install ".[{extra}]"'


def import_extra(module: str, purpose: str, *, extra: str) -> ModuleType:
    """`module`, or an `InputError` with the command that installs it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(needs(purpose, extra)) from error
