"""The public interface as lines of text. `make interface` runs this, and writes them to `interface.txt`."""

import ast
import dataclasses
import inspect
import re
import typing
from importlib import import_module
from pathlib import Path

import typer.main

import cleansheet
from cleansheet.cli import build_app

PINNED = Path(__file__).with_suffix(".txt")
SOURCE = Path(cleansheet.__file__).parent

_HEADER = "# Every public name, signature, command and flag. Written by `make interface`.\n"
_OPERATORS = ("__len__", "__getitem__", "__iter__", "__call__", "__enter__")


def public_modules():
    """Those with an `__all__`, the outermost first."""
    names = [
        ".".join(file.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__")
        for file in SOURCE.rglob("*.py")
        if re.search(r"^__all__\b", file.read_text("utf-8"), re.MULTILINE)
    ]
    return sorted(names, key=lambda name: (name.count("."), name))


def lines(*, repeats=False):
    """The interface as it is now. Without `repeats`, a thing with two names is spelled out under one."""
    found, first_names = [], {}
    for module in map(import_module, public_modules()):
        found.append("")
        for name in sorted(module.__all__):
            path, value = f"{module.__name__}.{name}", getattr(module, name)
            first = first_names.setdefault(value, path) if callable(value) else path
            found += _described(path, value) if repeats or first == path else [f"{path}  # is {first}"]
    for name, command in sorted(typer.main.get_command(build_app()).commands.items()):
        found += ["", f"cleansheet {name}", *_flags(f"cleansheet {name}", command.params)]
    return found


def text():
    return _HEADER + "\n".join(lines()) + "\n"


def broken(before, now):
    """What could stop code that was written for the lines `before`, now that the lines are `now`."""
    old, new = _by_name(before), _by_name(now)
    faults = [f"{name} is gone" for name in old if name not in new]
    faults += [
        f"{name}{old[name]} became {name}{new[name]}"
        for name in old
        if name in new and not _still_serves(old[name], new[name])
    ]
    return faults + [
        f"{name} is new, and required"
        for name in new
        if name not in old and new[name].endswith(", required") and " ".join(name.split()[:2]) in old
    ]


def _described(path, value):
    if not callable(value):
        return [path]
    if not inspect.isclass(value):
        return [path + _signature(value)]
    found = [path if issubclass(value, Exception) else path + _signature(value.__init__, bound=True)]
    own = {name for base in value.__mro__ if base.__module__.startswith("cleansheet") for name in vars(base)}
    if dataclasses.is_dataclass(value):
        own |= {field.name for field in dataclasses.fields(value)}
    for name in sorted(name for name in own if not name.startswith("_") or name in _OPERATORS):
        member = getattr(value, name, None)
        bound = inspect.isfunction(inspect.getattr_static(value, name, None))
        is_method = inspect.isfunction(member) or inspect.ismethod(member)
        found.append(f"{path}.{name}" + (_signature(member, bound=bound) if is_method else ""))
    return found


def _signature(function, *, bound=False):
    """Without annotations, which each version of Python and NumPy prints differently."""
    parameters = list(inspect.signature(function).parameters.values())[bound:]
    bare = [one.replace(annotation=one.empty, default=_literal(one.default)) for one in parameters]
    return str(inspect.Signature(bare)).replace("=Ellipsis", "=...")


def _literal(value):
    try:
        return value if value is inspect.Parameter.empty else ast.literal_eval(repr(value))
    except (ValueError, SyntaxError):
        return ...


def _flags(command, parameters):
    found, position = [], 0
    for one in parameters:
        takes = "switch" if getattr(one, "is_flag", False) else _values(one.type_descriptor.annotation)
        facts = [takes, *["repeats"] * (one.multiple or one.nargs == -1)]
        if one.required:
            facts.append("required")
        elif one.default is not None and one.default is not False:
            facts.append(f"default {one.default}")
        if one.param_type_name == "argument":
            position += 1
            found.append(f"{command} argument {position}: {', '.join(facts)}")
        else:
            found += [f"{command} {flag}: {', '.join(facts)}" for flag in (*one.opts, *one.secondary_opts)]
    return sorted(found, key=lambda line: (" argument " not in line, line))


def _values(annotation):
    if parts := typing.get_args(annotation):
        return " ".join(_values(part) for part in parts if part is not type(None))
    return getattr(annotation, "__name__", str(annotation)).lower()


def _by_name(lines):
    kept = (re.sub(r"(^#|  # is ).*", "", line) for line in lines)
    return dict(re.fullmatch(r"([^(:]+)(.*)", line).groups() for line in kept if line)


def _still_serves(old, new):
    if old in ("", new):
        return True
    if not (old.startswith("(") and new.startswith("(")):
        return old.endswith(", required") and old.removesuffix(", required") == new.split(", default")[0]
    (order, named, defaults), (new_order, new_named, new_defaults) = _parameters(old), _parameters(new)
    return (
        new_order[: len(order)] == order
        and named <= new_named
        and defaults.items() <= new_defaults.items()
        and all(
            name in new_defaults or name[0] == "*" for name in {*new_order, *new_named} - {*order, *named}
        )
    )


def _parameters(signature):
    """The positional names in order, those that can be given by keyword, and the defaults."""
    given = ast.parse(f"def _{signature}: ...").body[0].args
    order = [one.arg for one in (*given.posonlyargs, *given.args)]
    keywords = [one.arg for one in given.kwonlyargs]
    defaults = dict(zip(order[::-1], given.defaults[::-1], strict=False))
    defaults |= dict(zip(keywords, given.kw_defaults, strict=True))
    stars = [star for star, one in (("*", given.vararg), ("**", given.kwarg)) if one]
    named = {*(one.arg for one in given.args), *keywords, *stars}
    return order, named, {name: ast.unparse(value) for name, value in defaults.items() if value}


if __name__ == "__main__":
    if PINNED.exists():
        for fault in broken(PINNED.read_text("utf-8").splitlines(), lines(repeats=True)):
            print(f"Breaks a promise: {fault}")
    PINNED.write_text(text(), "utf-8")
    print(f"Wrote {PINNED}.")
