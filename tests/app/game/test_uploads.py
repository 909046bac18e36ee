import io
import tempfile
import zipfile

import pytest

from cleansheet import formats
from cleansheet.app.game import uploads
from cleansheet.errors import InputError
from cleansheet.keeper.repertoire import built_in_repertoire


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.fixture(autouse=True)
def leaves_nothing(tmp_path, monkeypatch):
    (tmp_path / "inner").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "inner"))
    yield
    assert [path.name for path in tmp_path.rglob("*")] == ["inner"]


def test_a_zipped_folder_of_clips_is_read_with_its_contacts():
    save = built_in_repertoire().saves[0]
    files = {
        "saves/leap.bvh": formats.encode(save.clip, ".bvh"),
        "saves/ball_contacts.csv": f"file,time_s\nleap.bvh,{save.contact_time}\n",
        "__MACOSX/saves/._leap.bvh": "junk",
    }
    assert [made.name for made in uploads.clips_from("saves.ZIP", zipped(files)).saves] == ["leap"]


@pytest.mark.parametrize(
    ("read", "name", "content", "message"),
    [
        (uploads.character_from, "man.glb", b"nonsense", "man.glb"),
        (uploads.character_from, "../../man.txt", b"", "^man.txt is not a kind"),
        (uploads.character_from, "é" * 400 + ".glb", b"", "é.glb"),
        (uploads.clips_from, "saves.zip", b"nonsense", "not a zip file"),
        (uploads.clips_from, "saves.zip", zipped({"../../../a.bvh": "x"}), "a.bvh"),
        (uploads.clips_from, "saves.zip", zipped({"a/x.bvh": "", "b/x.bvh": ""}), "two files called x.bvh"),
        (uploads.clips_from, "saves.zip", zipped({f"{n}.bvh": "" for n in range(1001)}), "over 1000 files"),
    ],
    ids=["damaged", "kind", "long name", "no zip", "outside", "twins", "too many"],
)
def test_a_bad_upload_is_refused_by_the_name_that_the_user_knows(read, name, content, message):
    with pytest.raises(InputError, match=message) as refusal:
        read(name, content)
    assert "cleansheet-" not in str(refusal.value)
