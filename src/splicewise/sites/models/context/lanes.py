"""Eight floats that compiled code holds in one register.

Numba vectorises long loops, but keeps a short running vector in memory; these stay in registers.
The order of operations is fixed, so batching the work cannot change a result. The operations
exist only inside kernels, and none checks bounds.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

Floats = NDArray[np.float32]
LANES = 8
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


def aligned(rows: int, columns: int) -> Floats:
    """An empty matrix that starts on a cache line, so that no load straddles two."""
    space = np.empty(rows * columns + 15, np.float32)
    start = -space.ctypes.data % 64 // 4
    return space[start : start + rows * columns].reshape(rows, columns)


def aligned_copy(matrix: NDArray) -> Floats:
    copy = aligned(*matrix.shape)
    copy[:] = matrix
    return copy


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__(name="lanes")


_lanes = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _operation(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Callers leave out the definition's first argument, which type checkers cannot know."""
    return intrinsic(definition)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.bitcast(builder.gep(array.data, [values[1]]), _VECTOR.as_pointer())


def _holds_floats(array: Any) -> bool:
    return bool(array.dtype == types.float32 and array.layout == "C")


@_operation
def load(_: Any, array: Any, offset: Any) -> Any:
    """The lanes that start `offset` floats into a contiguous array of any shape."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return (_lanes(array, types.intp), emit) if _holds_floats(array) else None


@_operation
def store(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """The reverse of `load`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return (types.void(array, types.intp, _lanes), emit) if _holds_floats(array) else None


@_operation
def spread(_: Any, number: Any) -> Any:
    """One number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), values[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _lanes(types.float32), emit


@_operation
def lane_sum(_: Any, lanes: Any) -> Any:
    """The sum of the lanes, always added in the same order."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        parts = [builder.extract_element(values[0], ir.IntType(32)(lane)) for lane in range(LANES)]
        return reduce(builder.fadd, parts)

    return types.float32(_lanes), emit


@_operation
def multiply_add(_: Any, left: Any, right: Any, total: Any) -> Any:
    """`left * right + total`, in one instruction where there is one."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        name = f"llvm.fmuladd.v{LANES}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    return _lanes(_lanes, _lanes, _lanes), emit


@_operation
def if_greater(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """Lane by lane, `then if left > right else otherwise`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *values[:2]), *values[2:])

    return _lanes(_lanes, _lanes, _lanes, _lanes), emit


def _define(symbol: Callable[..., Any], instruction: str) -> None:
    def typer(left: Any, right: Any) -> Any:
        return _lanes if left == right == _lanes else None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*values)

    type_callable(symbol)(lambda _: typer)
    lower_builtin(symbol, _lanes, _lanes)(emit)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
