"""The libraries that this machine cannot load, by their tables of symbols."""

import re

import pefile
import pytest
from macholib import mach_o
from macholib.MachO import MachO
from macholib.SymbolTable import SymbolTable

from cleansheet.keeper.export import bindings

FUNCTIONS = set(re.findall(r"^CS_API .*?(cs_\w+)\(", bindings.text("cleansheet.h"), re.MULTILINE))


@pytest.fixture(scope="module")
def folder(export_to, tmp_path_factory):
    return export_to(tmp_path_factory.mktemp("targets"), "--target", "macos", "--target", "windows")


def test_the_csharp_file_comes_with_them_and_imports_every_function(folder):
    imported = re.findall(r"extern \w+ (\w+)\(", (folder / "Cleansheet.cs").read_text(encoding="utf-8"))
    assert len(FUNCTIONS) > 10 and set(imported) == FUNCTIONS


def test_the_dll_exports_the_header_and_imports_nothing(folder):
    dll = pefile.PE(data=(folder / "cleansheet.dll").read_bytes())
    assert dll.is_dll() and pefile.MACHINE_TYPE[dll.FILE_HEADER.Machine] == "IMAGE_FILE_MACHINE_AMD64"
    assert {symbol.name.decode() for symbol in dll.DIRECTORY_ENTRY_EXPORT.symbols} == FUNCTIONS
    imports = [table.Size for table in dll.OPTIONAL_HEADER.DATA_DIRECTORY if table.name.endswith("_IMPORT")]
    assert imports and not any(imports)


def test_the_dylib_is_signed_exports_the_header_and_takes_no_mathematics_from_macos(folder):
    dylib = MachO(folder / "libcleansheet.dylib")
    (image,), table = dylib.headers, SymbolTable(dylib)
    assert (image.filetype, mach_o.CPU_TYPE_NAMES[image.header.cputype]) == ("dylib", "ARM64")
    assert mach_o.LC_CODE_SIGNATURE in [command.cmd for command, _, _ in image.commands]
    assert [path for _, _, path in image.walkRelocatables()] == ["/usr/lib/libSystem.B.dylib"]
    exported, imported = ({name.decode() for _, name in part} for part in (table.extdefsyms, table.undefsyms))
    assert exported - {"__mh_dylib_header", "___dso_handle"} == {f"_{name}" for name in FUNCTIONS}
    unused = {"_sys_icache_invalidate", "__availability_version_check"}  # Named by Zig's stripped functions.
    assert imported - unused <= {"dyld_stub_binder", "_bzero", "_memcpy", "_memmove", "_memset"}
