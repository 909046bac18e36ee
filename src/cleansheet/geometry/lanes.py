"""Eight frames at a time inside kernels: a number that holds one value for each frame.

It adds, subtracts and multiplies like a float, to the same bits, so the functions of `vec` and `quat` that
need no more than that work on it unchanged. The compiler does not vectorise across frames by itself, because
in a clip they lie far apart in memory. It does fit these vectors to any processor's registers.

Arrays must be C-contiguous float64, and no index is checked.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 8
TRANSFORM = (7, WIDTH)
"""The shape in which `keep` stores a position and a rotation."""

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES = _Lanes()
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, right = arguments
        if right.type != _VECTOR:
            one = builder.insert_element(_VECTOR(None), right, cgutils.int32_t(0))
            right = _shuffle(builder, one, one, [0] * WIDTH)
        return getattr(builder, instruction)(left, right)

    type_callable(operation)(lambda context: lambda left, right: _LANES if left == _LANES else None)
    for other in (_LANES, types.float64):
        lower_builtin(operation, _LANES, other)(lower)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")


def _shuffle(builder: Any, first: Any, second: Any, order: Iterable[int]) -> Any:
    places = list(order)
    return builder.shuffle_vector(first, second, ir.VectorType(cgutils.int32_t, len(places))(places))


def _prefetch(builder: Any, address: Any) -> None:
    """Only a hint, so the address may be past the end of an array."""
    to_read, keep_near, is_data = map(cgutils.int32_t, (0, 3, 1))
    arguments = builder.bitcast(address, cgutils.voidptr_t), to_read, keep_near, is_data
    kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), arguments)


def _rows(context: Any, builder: Any, signature: Any, arguments: Any, size: int) -> Iterator[Any]:
    """The address of a joint's `size` numbers in each of the frames.

    A processor cannot foresee so many strides, so each joint also asks for its share of the next batch.
    """
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    frame, joint = arguments[1:3]
    joints = builder.extract_value(array.shape, 1)
    share = builder.mul(builder.add(joints, joint), frame.type(WIDTH))
    ahead = builder.add(builder.mul(frame, joints), share)
    for line in range(size):
        place = builder.add(builder.mul(ahead, frame.type(size)), frame.type(line * WIDTH))
        _prefetch(builder, builder.gep(array.data, [place]))
    for lane in range(WIDTH):
        row = builder.add(builder.mul(builder.add(frame, frame.type(lane)), joints), joint)
        start = builder.gep(array.data, [builder.mul(row, frame.type(size))])
        yield builder.bitcast(start, ir.VectorType(ir.DoubleType(), size).as_pointer())


def _reader(size: int) -> Any:
    def read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        parts = [builder.load(row, align=8) for row in _rows(context, builder, signature, arguments, size)]
        while len(parts) > 1:
            order = range(2 * parts[0].type.count)
            parts = [_shuffle(builder, a, b, order) for a, b in zip(parts[::2], parts[1::2], strict=True)]
        axes = [
            _shuffle(builder, parts[0], parts[0], range(axis, size * WIDTH, size)) for axis in range(size)
        ]
        return context.make_tuple(builder, signature.return_type, axes)

    def at(context: Any, array: Any, frame: Any, joint: Any) -> Any:
        """`array[frame : frame + WIDTH, joint]`, as a vector or a quaternion of lanes."""
        return types.UniTuple(_LANES, size)(array, types.intp, types.intp), read

    return intrinsic(at)


vec_at, quat_at = _reader(3), _reader(4)


def _put(context: Any, array: Any, frame: Any, joint: Any, value: Any) -> Any:
    """`array[frame : frame + WIDTH, joint] = value`, a vector or a quaternion of lanes."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        axes = cgutils.unpack_tuple(builder, arguments[3])
        low = _shuffle(builder, axes[0], axes[1], range(2 * WIDTH))
        high = _shuffle(builder, axes[2], axes[-1], range(2 * WIDTH))
        for lane, row in enumerate(_rows(context, builder, signature, arguments, len(axes))):
            builder.store(_shuffle(builder, low, high, range(lane, len(axes) * WIDTH, WIDTH)), row, align=8)

    return types.none(array, types.intp, types.intp, value), write


def _slots(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    first = builder.mul(arguments[1], cgutils.intp_t(TRANSFORM[0]))
    start = builder.gep(builder.bitcast(array.data, _VECTOR.as_pointer()), [first])
    return [builder.gep(start, [cgutils.intp_t(slot)]) for slot in range(TRANSFORM[0])]


def _keep(context: Any, store: Any, joint: Any, transform: Any) -> Any:
    """Set seven lanes aside in `store` (joints, *TRANSFORM), as they are."""

    def write(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        values = cgutils.unpack_tuple(builder, arguments[2])
        for value, slot in zip(values, _slots(context, builder, signature, arguments), strict=True):
            builder.store(value, slot, align=8)

    return types.none(store, types.intp, transform), write


def _kept(context: Any, store: Any, joint: Any) -> Any:
    """What `keep` set aside."""

    def read(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = [builder.load(slot, align=8) for slot in _slots(context, builder, signature, arguments)]
        return context.make_tuple(builder, signature.return_type, values)

    return types.UniTuple(_LANES, TRANSFORM[0])(store, types.intp), read


put, keep, kept = intrinsic(_put), intrinsic(_keep), intrinsic(_kept)
