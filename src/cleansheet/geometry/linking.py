"""Compile a kernel and all that it calls as one program.

Numba optimises each function with all that it calls, makes machine code of it, and wraps it for Python.
For the keeper's step, which is ten calls deep, that is the same work ten times over. Here a kernel that
another kernel calls is only translated to LLVM IR, as a `Part`. The one that Python calls is a `Program`:
it links its parts, hides them, and is optimised once. `cleansheet export` links the same parts for other
machines.

This module and `jit` are all that reach into Numba, whose version `pyproject.toml` therefore holds.
"""

from collections.abc import Callable, Iterable
from typing import Any

import llvmlite.binding as llvm
from numba.core import compiler, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import lower_cast


class Part(JITCodeLibrary):  # type: ignore[misc]
    """One kernel's IR, not yet optimised for any machine, and the libraries that it calls."""

    def add_linking_library(self, library: Any) -> None:
        self._linking_libraries.append(library)

    def add_llvm_module(self, module: llvm.ModuleRef) -> None:
        self._final_module.link_in(module)

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> llvm.ModuleRef:
        """For one of Numba's own functions that calls a kernel, such as a sort with a key."""
        module = llvm.parse_assembly("")
        link(module, [self])
        for function in module.functions:
            if not function.is_declaration:
                function.linkage = "linkonce_odr"
        return module


class Program(JITCodeLibrary):  # type: ignore[misc]
    """A kernel that Python calls."""

    def finalize(self) -> None:
        own = {function.name for function in self._final_module.functions if not function.is_declaration}
        link(self._final_module, self._linking_libraries)
        self._linking_libraries.clear()
        for function in self._final_module.functions:
            if not function.is_declaration and function.name not in own:
                function.linkage = "internal"
        super().finalize()


class Linker(compiler.Compiler):  # type: ignore[misc]
    """Numba's pipeline, building a `Program`."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = Program(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


def translate(function: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """Numba's `CompileResult` for `function` with these types of argument. Its library is a `Part`."""
    flags, context = compiler.Flags(), cpu_target.target_context
    cpu_target.options.parse_as_flags(flags, options)
    flags.no_compile = flags.no_cpython_wrapper = True
    part = Part(context.codegen(), function.__qualname__)
    return compiler.compile_extra(
        cpu_target.typing_context, context, function, arguments, None, flags, {}, part
    )


@global_compiler_lock  # type: ignore[untyped-decorator]
def link(whole: llvm.ModuleRef, libraries: Iterable[Any]) -> None:
    """Add `libraries` to a module, with all that they call, each once."""
    found, waiting = {}, list(libraries)
    while waiting:
        library = waiting.pop()
        if library not in found and isinstance(library, Part):
            found[library] = library._final_module
            waiting += library._linking_libraries
        elif library not in found:
            found[library] = library._get_module_for_linking()
    # A function of Numba's own is dropped unless its caller is already there, so those come last.
    for library in sorted(found, key=lambda library: not isinstance(library, Part)):
        whole.link_in(found[library], preserve=True)


def plain(kind: Any) -> Any:
    """The type for which a kernel is compiled when it is handed a `kind`.

    Numba would compile `at(rows, 0)` and `at(rows, 1)` apart, and again for each shape of a record's array.
    """
    if isinstance(kind, types.NestedArray):
        return types.Array(kind.dtype, kind.ndim, "C")
    return types.unliteral(kind)  # type: ignore[attr-defined]


@lower_cast(types.NestedArray, types.Array)  # type: ignore[untyped-decorator]
def _unnest(context: Any, builder: Any, source: Any, target: Any, array: Any) -> Any:
    return array
