from collections.abc import Sequence
from typing import Annotated

import numba
import numpy as np
import pytest

from cleansheet.geometry import vec
from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel, uncounted_kernel
from cleansheet.geometry.records import Record, Vector, assign, clear, memory_of, scratch, table

DOUBLE = np.dtype(np.float64)


class Ball(Record):
    live: bool
    size: float
    centre: Vector


class Bag(Record):
    count: int
    balls: Annotated[Sequence[Ball], 3]
    weights: Annotated[Floats, 2, 2]


def fill(bag, memory):
    ball = scratch(Ball)
    ball.live, ball.size = True, 5.0
    vec.store(ball.centre, (1.0, 2.0, 3.0))
    assign(bag.balls[2], ball)
    clear(bag.balls[0])
    assign(bag.weights, table(memory, 8, (2, 2), DOUBLE))
    bag.count += 1


@pytest.mark.parametrize("compiled", [False, True])
def test_python_and_a_kernel_write_the_same_bytes(compiled, tmp_path, monkeypatch):
    monkeypatch.setenv("CLEANSHEET_CACHE", str(tmp_path))
    bag = Bag.new(count=4)
    bag.balls[0].size = 9.0
    (uncounted_kernel(fill) if compiled else fill)(bag, np.arange(6.0).view(np.uint8))
    last = np.concatenate([np.int64([1]).view(np.float64), [5.0, 1.0, 2.0, 3.0]])
    expected = np.concatenate([np.int64([5]).view(np.float64), np.zeros(10), last, [1.0, 2.0, 3.0, 4.0]])
    assert memory_of(bag).tobytes() == expected.tobytes()
    assert bag.balls[2].size == 5.0, "The field, and not NumPy's attribute of that name."


def test_a_kernel_that_an_uncounted_one_calls_cannot_allocate(tmp_path, monkeypatch):
    monkeypatch.setenv("CLEANSHEET_CACHE", str(tmp_path))

    @kernel
    def allocating():
        return np.zeros(3).sum()

    @uncounted_kernel
    def tick():
        return allocating()

    assert allocating() == 0.0
    with pytest.raises(numba.core.errors.NumbaError):
        tick()
