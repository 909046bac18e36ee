import pytest

from cleansheet.keeper.pack import make_pack, write_pack


@pytest.fixture(scope="session")
def pack():
    return make_pack()


@pytest.fixture(scope="session")
def folder(pack, tmp_path_factory):
    return write_pack(pack, tmp_path_factory.mktemp("pack"))[0].parent


@pytest.fixture(scope="session")
def in_place():
    return make_pack(spacing=1.2, in_place=True)
