"""Packages whose public names are imported on first use, so that a command loads only what it runs."""

import sys
from collections.abc import Mapping, Sequence
from importlib import import_module
from types import ModuleType


def export(package: str, homes: Mapping[str, Sequence[str]]) -> None:
    """Make the names of `homes`, listed by the module that defines them, attributes of `package`."""
    modules = {name: module for module, names in homes.items() for name in names}

    class Package(ModuleType):
        def __getattr__(self, name: str) -> object:
            if name not in modules:
                raise AttributeError(f"module {package!r} has no attribute {name!r}")
            self.__dict__[name] = getattr(import_module(f"{package}.{modules[name]}"), name)
            return self.__dict__[name]

        def __setattr__(self, name: str, value: object) -> None:
            # Importing a module would otherwise hide the function that has its name.
            if name not in modules or not isinstance(value, ModuleType):
                super().__setattr__(name, value)

        def __dir__(self) -> list[str]:
            return sorted({*self.__dict__, *modules})

    sys.modules[package].__class__ = Package
