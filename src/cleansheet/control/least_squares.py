"""Small weighted least-squares problems inside kernels, by their normal equations."""

import math

from cleansheet.geometry.arrays import Floats
from cleansheet.geometry.jit import kernel, uncounted_kernel


@uncounted_kernel
def ask(normal: Floats, wanted: Floats, row: Floats, value: float, weight: float) -> None:
    """Add `weight (row · accelerations - value)²` to the lower triangle of the normal equations."""
    for i in range(len(row)):
        if row[i] != 0.0:
            wanted[i] += weight * row[i] * value
            for j in range(i + 1):
                normal[i, j] += weight * row[i] * row[j]


@kernel
def cholesky(matrix: Floats) -> Floats:
    factor = matrix.copy()
    for i in range(len(factor)):
        for j in range(i + 1):
            rest = factor[i, j]
            for k in range(j):
                rest -= factor[i, k] * factor[j, k]
            factor[i, j] = math.sqrt(max(rest, 1e-12)) if i == j else rest / factor[j, j]
    return factor


@kernel
def substitute(factor: Floats, right: Floats) -> Floats:
    result = right.copy()
    for i in range(len(result)):
        for k in range(i):
            result[i] -= factor[i, k] * result[k]
        result[i] /= factor[i, i]
    for i in range(len(result) - 1, -1, -1):
        result[i] /= factor[i, i]
        for k in range(i):
            result[k] -= factor[i, k] * result[i]
    return result


@uncounted_kernel
def dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@kernel
def solve(normal: Floats, wanted: Floats) -> Floats:
    return substitute(cholesky(normal), wanted)
