from cleansheet.formats import blender


def test_the_newest_blender_is_found_where_windows_installs_it(tmp_path, monkeypatch):
    for version in ("3.6", "5.0", "4.2"):
        program = tmp_path / "Blender Foundation" / f"Blender {version}" / "blender.exe"
        program.parent.mkdir(parents=True)
        program.touch(0o755)
    monkeypatch.setattr(blender, "_PROGRAMS", ())
    monkeypatch.delenv("CLEANSHEET_BLENDER", raising=False)
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    assert blender.find_blender() == str(tmp_path / "Blender Foundation" / "Blender 5.0" / "blender.exe")
