import pytest
from motion.rigs import build, posing

from cleansheet.errors import InputError
from cleansheet.motion import Character
from cleansheet.motion.rig import Rig
from cleansheet.motion.roles_file import with_roles

BUILT = build("xsens")


@pytest.mark.parametrize(
    "data",
    [
        b'Spine1 = "Chest2"',
        b'version = 1\r\n[roles]\r\nspine_1 = "Chest2" # lower\r\n',
        '\ufeffSpine1 = "Chest2"\n'.encode(),
        'Spine1 = "Chest2"\n'.encode("utf-16"),
        '```toml\nversion = "1"\nSpine1 =\xa0\u201cchest2\u201d\n```'.encode(),
    ],
)
def test_a_file_overrides_one_role_however_it_was_saved(tmp_path, data):
    (file := tmp_path / "roles.toml").write_bytes(data)
    expected = BUILT.roles | {"Spine1": "Chest2"}
    assert Rig.of(with_roles(BUILT.skeleton, file)).roles == expected
    assert Rig.of(with_roles(BUILT.perform(posing()), file)).roles == expected
    assert with_roles(Character(BUILT.skeleton, ()), file).skeleton.roles == expected
    assert BUILT.skeleton.roles is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Head = Neck", "line 1"),
        ('Skull = "Head"', "no role 'Skull'. Use Hips"),
        ('Head = "Hed"', "nearest names are Head"),
        ("Head = 3", "in quotes"),
        ('Head = "Neck"\nNeck = "Neck"', "both Head and Neck"),
        ('Head = "Head"\nhead = "Neck"', "twice"),
        ('version = 2\nHead = "Head"', "version 2"),
        ('LeftArm = ""', "found for LeftArm"),
        ("", "no roles"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, text, message):
    (file := tmp_path / "hero.roles.toml").write_text(text)
    with pytest.raises(InputError, match=rf"hero\.roles\.toml.*{message}"):
        with_roles(BUILT.skeleton, file)
