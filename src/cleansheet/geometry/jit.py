"""The `kernel` decorator: Numba compilation with a cache that cannot go stale.

Numba notices a change to a kernel's own file, but not to a file whose kernels or constants were
compiled into it. So each module's kernels are cached in a folder named by a hash of that module and
of every cleansheet module that it imports, directly or not.
"""

import hashlib
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_SOURCE_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (cleansheet[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def cache_folder() -> Path:
    """Where compiled kernels are kept: `CLEANSHEET_CACHE`, or the user's cache folder."""
    return Path(os.environ.get("CLEANSHEET_CACHE") or platformdirs.user_cache_dir("cleansheet"))


def kernel(function: _Function) -> _Function:
    """Compile `function` on first use. Division by zero gives inf or NaN, as in NumPy."""
    return _compiled(function, counting=True)


def uncounted_kernel(function: _Function) -> _Function:
    """A `kernel` that counts no references, for a hot loop that is handed many arrays by another kernel.

    It must neither make an array nor be returned one.
    """
    return _compiled(function, counting=False)


def _compiled(function: _Function, *, counting: bool) -> _Function:
    if numba.config.DISABLE_JIT:
        return function
    compiled = _Kernel(function, targetoptions=_OPTIONS | {"_nrt": counting}, pipeline_class=_Borrowing)
    compiled.cache_in = cache_folder() / "kernels" / _digest(Path(function.__code__.co_filename))
    return cast(_Function, compiled)


class _Borrowing(Compiler):  # type: ignore[misc]
    """A kernel that returns no array only borrows those that Python gives it.

    Numba would allocate a reference count for each, and update it atomically at every view and inner call.
    That can cost more than a small kernel's work, and the caller keeps the arrays alive anyway.
    """

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        counting = self.state.targetctx

        def wrap(library: Any, function: Any, *rest: Any, **options: Any) -> None:
            escapes = counting.data_model_manager[function.restype].contains_nrt_meminfo()
            counting.subtarget(enable_nrt=escapes).create_cpython_wrapper(library, function, *rest, **options)

        self.state.targetctx = counting.subtarget(create_cpython_wrapper=wrap)


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    """Numba's dispatcher, less the work that makes a first run slow."""

    cache_in: Path | None = None

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Numba would compile `at(rows, 0)` and `at(rows, 1)` apart, and again for each other constant."""
        plain = numba.types.unliteral
        return super().get_call_template(tuple(map(plain, args)), {k: plain(v) for k, v in kws.items()})

    def compile(self, sig: Any) -> Any:
        """Most kernels are only ever loaded inside others, so a cache is not opened until it is needed."""
        with global_compiler_lock:
            if self.cache_in is not None:
                self._open_cache(self.cache_in)
                self.cache_in = None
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


@cache
def _digest(source: Path) -> str:
    found, waiting = set(), [source]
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
