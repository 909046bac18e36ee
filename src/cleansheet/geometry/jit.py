"""The `kernel` decorator: Numba compilation with a cache that cannot go stale.

Numba notices a change to a kernel's own file, but not to a file whose kernels or constants were
compiled into it. So each module's kernels are cached in a folder named by a hash of that module and
of every cleansheet module that it imports, directly or not.
"""

import gc
import hashlib
import logging
import os
import pickle
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.targetconfig import ConfigStack
from numba.core.typing import make_concrete_template

from cleansheet.geometry import linking

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_LOG = logging.getLogger("cleansheet.compiling")  # It is told the name of each kernel as that is compiled.
_OBJECTS_PER_COLLECTION = 200_000
_SOURCE_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (cleansheet[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def cache_folder() -> Path:
    """Where compiled kernels are kept: `CLEANSHEET_CACHE`, or the user's cache folder."""
    return Path(os.environ.get("CLEANSHEET_CACHE") or platformdirs.user_cache_dir("cleansheet"))


def kernel(function: _Function) -> _Function:
    """Compile `function` on first use. Division by zero gives inf or NaN, as in NumPy."""
    return _compiled(function, counting=True)


def uncounted_kernel(function: _Function) -> _Function:
    """A `kernel` that counts no references to arrays, which costs more than a small kernel's work.

    Neither it nor any kernel that it calls can make or return an array: that fails to compile.
    """
    return _compiled(function, counting=False)


def inlined_kernel(function: _Function) -> _Function:
    """A `kernel` that is pasted into its callers, as one must be that returns records inside a tuple."""
    return cast(_Function, numba.njit(inline="always")(function))


def part_of(function: Any, arguments: tuple[Any, ...]) -> "_Callee":
    """A kernel's IR for these Numba types, counting no references. `linking.link` adds what it calls."""
    return _Callee(linking.translate(function.py_func, arguments, _OPTIONS | {"_nrt": False}))


def _compiled(function: _Function, *, counting: bool) -> _Function:
    if numba.config.DISABLE_JIT:
        return function
    compiled = _Kernel(function, targetoptions=_OPTIONS | {"_nrt": counting}, pipeline_class=linking.Linker)
    shelf = "checked-kernels" if numba.config.BOUNDSCHECK else "kernels"
    compiled.cache_in = cache_folder() / shelf / source_digest(Path(function.__code__.co_filename))
    compiled.parts = {}
    return cast(_Function, compiled)


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """Numba's dispatcher. Python calls its `Program`, and other kernels its `Part` (see `linking`)."""

    cache_in: Path | None = None
    parts: dict[tuple[Any, ...], Any]

    def get_call_template(self, args: Any, kws: Any) -> Any:
        parameters, args = self._compiler.fold_argument_types(args, kws)
        signature = self.get_overload(tuple(map(linking.plain, args))).signature
        return make_concrete_template(self.__name__, self.__name__, [signature]), parameters, args, {}

    def get_overload(self, args: tuple[Any, ...]) -> Any:
        """The part for these types. It counts references only if its caller does."""
        caller = ConfigStack.top_or_none()
        counting = self.targetoptions["_nrt"] and (caller is None or caller.nrt)
        if (counting, args) not in self.parts:
            _LOG.info("%s.%s", self.py_func.__module__.removeprefix("cleansheet."), self.__name__)
            part = _Callee(linking.translate(self.py_func, args, _OPTIONS | {"_nrt": counting}))
            self.targetctx.insert_user_function(part, part.description, [part.library])
            self.parts[counting, args] = part
        return self.parts[counting, args]

    def compile(self, sig: Any) -> Any:
        """Most kernels are only ever parts of others, so a cache is not opened until it is needed."""
        with global_compiler_lock, _seldom_collecting():
            if self.cache_in is not None:
                self._open_cache(self.cache_in)
                self.cache_in = None
            try:
                return super().compile(sig)
            except (EOFError, pickle.UnpicklingError):  # A file of the cache was emptied or cut.
                self._cache.flush()
                return super().compile(sig)

    def _open_cache(self, folder: Path) -> None:
        previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):  # Or Numba would fall back on a folder that can go stale.
                self.enable_caching()
        except (OSError, RuntimeError):
            pass  # Nowhere to write: the kernel still runs.
        finally:
            numba.config.CACHE_DIR = previous


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Compiling, or loading what was compiled, makes millions of objects, and most of them stay."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class _Callee:
    """What a kernel needs to know of another that it calls."""

    def __init__(self, result: Any) -> None:
        self.signature, self.description, self.library = result.signature, result.fndesc, result.library


@cache
def source_digest(source: Path) -> str:
    """A hash of a module's text, and of all of ours that it imports."""
    found, waiting = set(), [source, Path(__file__)]
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += _imports(file)
    return hashlib.sha256("".join(_text(file) for file in sorted(found)).encode()).hexdigest()[:16]


@cache
def _text(source: Path) -> str:
    return source.read_text(encoding="utf-8") if source.is_file() else ""


@cache
def _imports(source: Path) -> tuple[Path, ...]:
    files = []
    for module, names in _IMPORT.findall(_text(source)):
        place = _SOURCE_ROOT.joinpath(*module.split("."))
        if not place.is_dir():
            files.append(place.with_suffix(".py"))
            continue
        for name in re.findall(r"(\w+)(?: as \w+)?", names):
            submodule = place / f"{name}.py"
            files.append(submodule if submodule.is_file() else place / "__init__.py")
    return tuple(files)
