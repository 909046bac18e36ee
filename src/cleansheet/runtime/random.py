"""Random numbers whose whole state is in a record, and that are the same on every machine.

The generator is Doty-Humphrey's 32-bit Small Fast Counter. Its words are kept in 64-bit integers, and
masked, so that nothing overflows in plain Python either.
"""

import math

from cleansheet.geometry.jit import kernel
from cleansheet.geometry.records import Record
from cleansheet.geometry.vec import Vec

_WORD = 0xFFFFFFFF
_WARM_UP = 15  # draws after which seeds that differ in one bit have nothing in common


class Generator(Record):
    a: int
    b: int
    c: int
    counter: int


@kernel
def seed(generator: Generator, number: int) -> None:
    generator.a, generator.b, generator.c, generator.counter = 0, number & _WORD, (number >> 32) & _WORD, 1
    for _ in range(_WARM_UP):
        uniform(generator)


@kernel
def uniform(generator: Generator) -> float:
    """Between 0 and 1, and never either."""
    a, b, c = generator.a, generator.b, generator.c
    word = (a + b + generator.counter) & _WORD
    generator.a, generator.b = b ^ (b >> 9), (c + (c << 3)) & _WORD
    generator.c = (((c << 21) | (c >> 11)) + word) & _WORD
    generator.counter = (generator.counter + 1) & _WORD
    return (word + 0.5) / (_WORD + 1.0)


@kernel
def normal(generator: Generator) -> Vec:
    """Three independent standard normal numbers, by the Box-Muller transform."""
    first, second = (
        math.sqrt(-2.0 * math.log(uniform(generator))),
        math.sqrt(-2.0 * math.log(uniform(generator))),
    )
    angle, other = math.tau * uniform(generator), math.tau * uniform(generator)
    return first * math.cos(angle), first * math.sin(angle), second * math.cos(other)
