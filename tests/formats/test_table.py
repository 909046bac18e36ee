import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cleansheet.errors import InputError
from cleansheet.formats import table

# With this much text either side, words take the vectorised path. Without it they take the plain one.
MARGINS = ("", " " * 100)


def scan(text, margin=""):
    return table.scan(f"{margin}{text}\n{margin}".encode(), 0, "rows.txt", most_rows=1000)


@pytest.mark.parametrize("margin", MARGINS)
@given(
    values=st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=300),
    style=st.sampled_from([".0f", ".1f", ".4f", ".6f", ".7f", ".8f", ".20f", "+.3f", "g", ".17g", ".3E"]),
    gap=st.sampled_from([" ", "\t", "   "]),
    point=st.sampled_from(".,"),
)
def test_numbers_are_what_python_reads(margin, values, style, gap, point):
    words = [format(value, style) for value in values]
    found = scan(gap.join(words).replace(".", point), margin)
    assert found.counts.tolist() == [len(words)]
    np.testing.assert_allclose(found.values, [float(word) for word in words], rtol=1e-15, atol=1e-280)


@pytest.mark.parametrize("margin", MARGINS)
def test_short_forms_and_numbers_run_together(margin):
    found = scan("-.5 +1 7. 4.0E-7 0.0-7.5+2e-1-3 9\r\n\n# note\n1.5, 2.5,3 \t\r4", margin)
    assert found.values.tolist() == [-0.5, 1.0, 7.0, 4e-7, 0.0, -7.5, 0.2, -3.0, 9.0, 1.5, 2.5, 3.0, 4.0]
    assert found.counts.tolist() == [9, 3, 1]
    assert [found.line(row) for row in range(3)] == [1, 4, 5]


@pytest.mark.parametrize("margin", MARGINS)
@pytest.mark.parametrize(
    "word", ["nan", "-inf", "1.52.3", "1e", "-", ".", "--1", "1x", "1e999", "1/2", "1é5", "1.#QNAN"]
)
def test_a_bad_number_is_refused_with_its_line(margin, word):
    with pytest.raises(InputError, match=r"rows\.txt, line 2"):
        scan(f"1.0 2\n3 {word} 4\n5 6", margin)


def test_a_number_cut_off_by_the_end_drops_only_its_line():
    found = scan("1 2\n3 -")
    assert found.cut
    assert found.values.tolist() == [1.0, 2.0]
