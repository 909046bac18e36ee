import errno
import os
from pathlib import Path

import pytest

from cleansheet import files
from cleansheet.errors import InputError

TEXT = "ROOT Hüfte\n{\n\tOFFSET 0 1 0\n}\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, ending):
    (tmp_path / "a.bvh").write_bytes(TEXT.replace("\n", ending).encode(encoding))
    assert files.read_text(tmp_path / "a.bvh") == TEXT


def test_a_marked_file_with_a_stray_byte_loses_its_mark():
    assert files.decode_text(b"\xef\xbb\xbfH\xfcfte") == "Hüfte"


def test_an_empty_file_is_empty_text():
    assert files.decode_text(b"") == ""


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent", "absent: no such file"), (".", "is not a file"), ("big", "the limit is"), ("x" * 999, "xxx")],
    ids=["missing", "a folder", "too big", "name too long"],
)
def test_an_unreadable_file_gets_a_plain_message(tmp_path, name, message):
    (tmp_path / "big").write_bytes(b"12345")
    with pytest.raises(InputError, match=message):
        files.read_bytes(tmp_path / name, limit=4)


def test_writing_replaces_the_file_and_leaves_nothing_else(tmp_path):
    files.check_writable(tmp_path / "a.glb")
    assert list(tmp_path.iterdir()) == []
    files.write_bytes(tmp_path / "a.glb", b"old")
    files.write_bytes(str(tmp_path / "a.glb"), b"new")
    files.check_writable(tmp_path / "a.glb")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a.glb", b"new")]


@pytest.mark.parametrize(
    "action", [files.check_writable, lambda path: files.write_bytes(path, b"")], ids=["check", "write"]
)
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent/a.glb", "no folder"),
        ("file/a.glb", "no folder"),
        ("folder", "folder"),
        ("x" * 999, "too long"),
    ],
    ids=["no folder", "under a file", "a folder", "name too long"],
)
def test_an_unwritable_place_gets_a_plain_message(tmp_path, action, name, message):
    (tmp_path / "file").touch()
    (tmp_path / "folder").mkdir()
    with pytest.raises(InputError, match=f"Cannot write .*{message}"):
        action(tmp_path / name)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "folder"]


def test_a_full_disk_costs_nothing_that_was_there(tmp_path, monkeypatch):
    def fill(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "a.glb").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill)
    with pytest.raises(InputError, match="No space left"):
        files.write_bytes(tmp_path / "a.glb", b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_link_and_its_files_permissions_are_kept(tmp_path):
    (file := tmp_path / "private.glb").write_bytes(b"old")
    file.chmod(0o640)
    (link := tmp_path / "link.glb").symlink_to(file.name)
    files.write_bytes(link, b"new")
    assert link.is_symlink() and file.read_bytes() == b"new"
    assert file.stat().st_mode & 0o777 == 0o640
    file.unlink()
    files.write_bytes(link, b"anew")
    (plain := tmp_path / "plain").touch()
    assert file.read_bytes() == b"anew" and file.stat().st_mode == plain.stat().st_mode


def test_a_link_to_what_is_no_file_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "a.glb").symlink_to("pipe")
    with pytest.raises(InputError, match="it is no file"):
        files.write_bytes(tmp_path / "a.glb", b"new")
    assert (tmp_path / "pipe").is_fifo()
