"""The runtime as a library for any machine: Numba gives its IR, llvmlite compiles it, and Zig links it.

It is linked with no C library: the few functions that it needs come from Zig's own, so it behaves the same
on every target.
"""

import contextlib
import hashlib
import inspect
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numba

from cleansheet import files
from cleansheet.errors import InputError
from cleansheet.extras import import_extra
from cleansheet.geometry import jit, linking
from cleansheet.geometry.records import Bytes
from cleansheet.geometry.vec import Vec
from cleansheet.keeper.export import bindings
from cleansheet.runtime import exported


class Target(NamedTuple):
    file: str
    triple: str
    cpu: str
    """For LLVM."""
    zig: tuple[str, ...]
    """The linker's command."""


_STACK = 1 << 19  # bytes, of which planning a save takes about a fifth
_NATIVE = ("build-lib", "-dynamic")
TARGETS = {
    "wasm": Target(
        "cleansheet.wasm",
        "wasm32-unknown-unknown",
        "generic",
        (
            "build-exe",
            "-target",
            "wasm32-freestanding",
            "-fno-entry",
            "-rdynamic",
            "--export=__heap_base",
            "--stack",
            str(_STACK),
        ),
    ),
    "linux": Target(
        "libcleansheet.so",
        "x86_64-unknown-linux-gnu",
        "x86-64-v2",
        (*_NATIVE, "-target", "x86_64-linux-none", "-fsoname=libcleansheet.so", "-z", "defs"),
    ),
    "macos": Target(
        "libcleansheet.dylib",
        "arm64-apple-macosx11.0.0",
        "apple-m1",
        (*_NATIVE, "-target", "aarch64-macos.11.0", "-install_name", "@rpath/libcleansheet.dylib"),
    ),
    "windows": Target(
        "cleansheet.dll",
        "x86_64-w64-windows-gnu",
        "x86-64-v2",
        (*_NATIVE, "-target", "x86_64-windows-gnu", "-fno-entry", "-fno-emit-implib"),
    ),
}
_KERNELS = (
    *("check_asset", "bone_count", "bone_name", "state_size", "default_setup", "set_level"),
    *("start", "step", "order", "pose", "snapshot", "restore"),
)
_PLAIN = {
    int: numba.int64,
    float: numba.float64,
    Vec: numba.types.UniTuple(numba.float64, 3),
    Bytes: numba.uint8[::1],
}


def require_linker() -> None:
    import_extra("ziglang", "Exporting", extra="export")
    if numba.config.DISABLE_JIT or numba.config.BOUNDSCHECK:
        raise InputError("Exporting needs Numba as it is. Unset NUMBA_DISABLE_JIT and NUMBA_BOUNDSCHECK.")


def library(name: str, report: Callable[[str], object]) -> bytes:
    """The library for one of `TARGETS`. `report` is told of any slow step that the cache cannot spare."""
    target = TARGETS[name]

    def build() -> bytes:
        program = _cached("runtime.bc", lambda: _translated(report))
        report(f"Building {target.file}.")
        return _linked(_compiled(program, target), target)

    return _cached(target.file, build)


@cache
def _build_number() -> str:
    """A hash of all that goes into a library."""
    source = jit.source_digest(Path(__file__)) + bindings.text("cleansheet.c") + bindings.text("cleansheet.h")
    return hashlib.sha256((source + numba.__version__).encode()).hexdigest()[:15]


def _cached(name: str, make: Callable[[], bytes]) -> bytes:
    """A file that is not whole, or a cache that cannot be written, only costs the time of making it again."""
    path = jit.cache_folder() / "libraries" / _build_number() / name
    stored = path.read_bytes() if path.is_file() else b""
    if stored[:32] == hashlib.sha256(stored[32:]).digest():
        return stored[32:]
    made = make()
    with contextlib.suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        files.write_bytes(path, hashlib.sha256(made).digest() + made)
    return made


def _translated(report: Callable[[str], object]) -> bytes:
    """The bitcode of the kernels, each under the name `kernel_NAME`, and of all that they call."""
    report("Translating the runtime.")
    parts = {
        name: jit.part_of(kernel := getattr(exported, name), _argument_types(kernel)) for name in _KERNELS
    }
    module = llvm.parse_assembly("")
    linking.link(module, [part.library for part in parts.values()])
    public = {part.description.mangled_name: f"kernel_{name}" for name, part in parts.items()}
    for value in (*module.functions, *module.global_variables):
        if value.name in public:
            value.name, value.linkage, value.visibility = public[value.name], "external", "hidden"
        elif not value.is_declaration:
            value.linkage = "internal"
    return bytes(module.as_bitcode())


def _argument_types(kernel: Any) -> tuple[Any, ...]:
    hints = (parameter.annotation for parameter in inspect.signature(kernel.py_func).parameters.values())
    return tuple(_PLAIN[hint] if hint in _PLAIN else numba.typeof(hint.new()) for hint in hints)


def _compiled(program: bytes, target: Target) -> bytes:
    """An object file."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    relocation = "static" if target.triple.startswith("wasm") else "pic"
    machine = llvm.Target.from_triple(target.triple).create_target_machine(
        cpu=target.cpu, opt=3, reloc=relocation, codemodel="default"
    )
    module = llvm.parse_bitcode(program)
    module.triple, module.data_layout = target.triple, str(machine.target_data)
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    if any("dynamic.globals" in value.name for value in module.global_variables):
        raise RuntimeError("The runtime holds an address of this process, and so cannot leave it.")
    return bytes(machine.emit_object(module))


def _mathematics(target: Target) -> tuple[str, ...]:
    """Options that link Zig's functions. As a library they would lose to macOS's, so there as source."""
    if "apple" not in target.triple:
        return ("-fcompiler-rt",)
    return "-fno-compiler-rt", str(resources.files("ziglang") / "lib" / "compiler_rt.zig")


def _linked(code: bytes, target: Target) -> bytes:
    """The linker refuses any symbol that is left unknown."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "runtime.o").write_bytes(code)
        for source in ("cleansheet.c", "cleansheet.h"):
            (folder / source).write_text(bindings.text(source), encoding="utf-8")
        options = "-OReleaseFast", "-fstrip", f"-DCS_BUILD=0x{_build_number()}LL", *_mathematics(target)
        caches = "--cache-dir", "cache", "--global-cache-dir", "cache"
        line = [sys.executable, "-m", "ziglang", *target.zig, *options, *caches, f"-femit-bin={target.file}"]
        run = subprocess.run([*line, "cleansheet.c", "runtime.o"], cwd=folder, capture_output=True, text=True)
        if run.returncode:
            raise RuntimeError(f"Zig could not link {target.file}:\n{run.stderr}")
        return (folder / target.file).read_bytes()
