"""How Numba compiles what `records` offers. That module has the same in plain Python, and the meanings."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.extending import (
    NativeValue,
    lower_builtin,
    models,
    register_model,
    type_callable,
    typeof_impl,
    unbox,
)
from numba.np.numpy_support import as_dtype

_Function = Callable[..., Any]
_SCALAR_DATA = object.__basicsize__ + np.dtype(np.intp).itemsize  # The offset of `PyVoidScalarObject.obval`.


class RecordType(types.Record):  # type: ignore[misc]
    """Numba's record, named for its class and not for every field, and handed over by its address."""

    def __init__(self, dtype: np.dtype[Any]) -> None:
        fields = [
            (name, {"type": _type(field[0]), "offset": field[1]})
            for name, field in (dtype.fields or {}).items()
        ]
        super().__init__(fields, dtype.itemsize, aligned=True)
        self.name = f"{dtype.type.__module__}.{dtype.type.__name__}"

    def __repr__(self) -> str:
        return str(self.name)


register_model(RecordType)(models.RecordModel)


def teach_numba(
    record: type, scratch: _Function, table: _Function, assign: _Function, clear: _Function
) -> None:
    typeof_impl.register(record)(lambda value, context: _record_type(value.dtype.type))
    typeof_impl.register(type(record))(lambda value, context: types.DType(_record_type(value)))
    type_callable(scratch)(lambda context: lambda kind: kind.dtype)
    type_callable(table)(
        lambda context: lambda memory, offset, shape, kind: types.Array(kind.dtype, len(shape), "C")
    )
    type_callable(assign)(
        lambda context: lambda target, source: types.none if _alike(target, source) else None
    )
    type_callable(clear)(lambda context: lambda target: types.none if _alike(target, target) else None)
    lower_builtin(scratch, types.DType)(_lower_scratch)
    lower_builtin(table, types.Array, types.Integer, types.BaseTuple, types.DType)(_lower_table)
    lower_builtin(assign, types.Any, types.Any)(_lower_assign)
    lower_builtin(clear, types.Any)(_lower_clear)


@cache
def _record_type(record: Any) -> RecordType:
    return RecordType(record.dtype)


def _type(dtype: Any) -> Any:
    if dtype.shape:
        return types.NestedArray(_type(dtype.base), dtype.shape)
    return _record_type(dtype.type) if dtype.names else from_dtype(dtype)


@unbox(RecordType)  # type: ignore[untyped-decorator]
def _unbox(kind: RecordType, scalar: Any, call: Any) -> Any:
    """Numba would ask for a buffer, for which NumPy spells out every field: ten times the work of a frame."""
    builder = call.builder
    field = cgutils.pointer_add(builder, scalar, _SCALAR_DATA, call.context.get_value_type(kind).as_pointer())
    return NativeValue(builder.load(field))


def _alike(a: Any, b: Any) -> bool:
    if isinstance(a, types.Array) and isinstance(b, types.Array):
        return bool((a.dtype, a.ndim, a.layout, b.layout) == (b.dtype, b.ndim, "C", "C"))
    return isinstance(a, types.Record) and a == b


def _lower_scratch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.return_type
    size = _size(kind)
    memory = cgutils.alloca_once(builder, ir.ArrayType(ir.IntType(64), -(-size // 8)))
    cgutils.memset(builder, memory, ir.IntType(64)(size), 0)
    if isinstance(kind, types.Record):
        return builder.bitcast(memory, context.get_value_type(kind))
    return _array_at(context, builder, kind, memory, [cgutils.intp_t(length) for length in kind.shape])


def _lower_table(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    memory, offset, shape, _ = arguments
    address = builder.gep(_span(context, builder, signature.args[0], memory)[0], [offset])
    return _array_at(context, builder, signature.return_type, address, cgutils.unpack_tuple(builder, shape))


def _lower_assign(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (target, size), (source, _) = (
        _span(context, builder, *pair) for pair in zip(signature.args, arguments, strict=True)
    )
    cgutils.raw_memmove(builder, target, source, size, 1)
    return context.get_dummy_value()


def _lower_clear(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    cgutils.memset(builder, *_span(context, builder, signature.args[0], arguments[0]), 0)
    return context.get_dummy_value()


def _span(context: Any, builder: Any, kind: Any, value: Any) -> tuple[Any, Any]:
    """The address and the size in bytes of a record or an array."""
    if isinstance(kind, types.Record):
        return value, ir.IntType(64)(kind.size)
    array = context.make_array(kind)(context, builder, value)
    return array.data, builder.mul(array.nitems, array.itemsize)


def _array_at(context: Any, builder: Any, kind: Any, address: Any, shape: list[Any]) -> Any:
    array, item = context.make_array(kind)(context, builder), _size(kind.dtype)
    strides = [cgutils.intp_t(item)]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.bitcast(address, array.data.type)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=item, meminfo=None)
    return array._getvalue()


def _size(kind: Any) -> int:
    return int(kind.size if isinstance(kind, types.Record) else as_dtype(kind).itemsize)
