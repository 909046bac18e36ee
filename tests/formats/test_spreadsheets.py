import math

import pytest

from cleansheet.errors import InputError
from cleansheet.formats.spreadsheets import Column, read_table

COLUMNS = Column("x", unit="m"), Column("z", unit="m", aliases=("y",))
SHOTS = Column("file", text=True), Column("time", unit="s"), Column("spin", required=False)


@pytest.fixture
def read(tmp_path):
    def read(text, columns=COLUMNS, encoding="utf-8"):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "t.csv", columns)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "x,z\n1.5,-2\n3,4.25\n",
        "1.5,-2\r\n3,4.25",
        "1,5;-2\n3;4,25\n",
        "1,5\t-2\n3\t4,25\n",
        "  1.5   -2\n  3   4.25\n",
        "1,5 -2\n3 4,25\n",
        'x,z\n"1,5","-2"\n"3","4,25"\n',
        "sep=;\nMy path of x and z;;\n;;\nX;Z;\n1,5;-2;\n\n3;4,25;\n;;\n",
        "Lap 1\n\n1.5, -2\n3, 4.25\n",
        "note, Z (m) ,y,X [m]\nstart,-2,9,1.5\n,4.25,9,3\n",
        "x,y\n+1.5e0,\u22122\n3 m,4.25\n",
        "x,z\n-,-\n1.5,-2\n3,4.25\n",
        "x_cm,z (mm)\n150,-2000\n300,4250\n",
        "# x z\n1.5 -2\n# halfway\n3 4.25\n",
        "point,x,z\na,1.5,-2\npoint,x,z\nb,3,4.25\nTotal,4.5,2.25\n",
    ],
)
def test_every_dialect_reads_alike(read, text, encoding):
    numbers = read(text, encoding=encoding).numbers
    assert (numbers["x"], numbers["z"]) == (pytest.approx([1.5, 3]), pytest.approx([-2, 4.25]))


def test_text_optional_columns_and_lines(read):
    rows = read('Saves\nTime_s;File;Spin\n0,5;"dive; low.bvh";\n\n1.200,5;007;3\n', SHOTS)
    assert rows.texts["file"] == ("dive; low.bvh", "007") and rows.lines == (3, 5)
    assert rows.numbers["time"].tolist() == [0.5, 1200.5]
    assert math.isnan(rows.numbers["spin"][0]) and rows.numbers["spin"][1] == 3
    assert math.isnan(read("a.bvh,2\n", SHOTS).numbers["spin"][0])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no rows of x, z"),
        ("x,z\n", "header but no rows"),
        ("x,height\n1,2\n", "line 1: the header has no column z"),
        ("x,z (paces)\n1,2\n", r"line 1: the column 'z \(paces\)' was not read.* m, cm"),
        ("x,z,X\n1,2,3\n", "line 1: two columns are called x"),
        ("x,z\n1,2\n3,\n", "line 3: z is empty"),
        ("x,z\n1,2\n#REF!,4\n", "line 3: x is '#REF!', which is not a number"),
        ("x,z\n1,nan\n", "line 2: z is 'nan'"),
        ("x,z\n1,1e999\n", "line 2: z is '1e999'"),
        ("x,z\n1,5,2,5\n", "line 2: there are 4 cells for 2 columns.*semicolons"),
        ("1,0,2\n", "line 1: there are 3 cells for 2 columns"),
        ('x,z\n0.5,"1,234"\n', "line 2: '1,234' may be thousands or a decimal"),
        ("PK\x03\x04", "Save it from the spreadsheet as CSV"),
    ],
)
def test_a_fault_names_its_file_and_line(read, text, words):
    with pytest.raises(InputError, match=rf"t\.csv.*{words}"):
        read(text)
