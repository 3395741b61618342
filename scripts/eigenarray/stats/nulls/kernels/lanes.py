"""A Numba type for `LANES` doubles that stay in vector registers, on any processor.

Numba vectorizes only the innermost loop, so a sum over samples for many genes would go through
memory at every sample. With lanes it is written as for one gene. Arithmetic and comparisons work
lane by lane, take plain numbers on either side, and round exactly as plain numbers do.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from eigenarray.stats.nulls.layout import LANES

# What a kernel's annotations call a value that is lanes or a plain number.
Lanes = Any
# Its functions take a first argument that their callers do not give, which would mislead mypy.
_instruction: Callable[[Callable[..., Any]], Any] = intrinsic
# The place of the lowest bit that is set.
lowest_bit: Callable[..., int] = trailing_zeros

_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_SINGLES = ir.VectorType(ir.FloatType(), LANES)
_BITS = ir.VectorType(ir.IntType(1), LANES)


class _Vector(types.Type):
    def __init__(self, name: str, stored: ir.VectorType) -> None:
        super().__init__(name)
        self.stored = stored


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.stored)


_NUMBERS = _Vector("Lanes", _DOUBLES)
_FLAGS = _Vector("LaneFlags", _BITS)


def _widened(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """Return lanes as they are, and a plain number or truth value in every lane."""
    if isinstance(kind, _Vector):
        return value
    is_flag = isinstance(kind, types.Boolean)
    value = context.cast(builder, value, kind, types.boolean if is_flag else types.float64)
    blank = ir.Constant(_BITS if is_flag else _DOUBLES, ir.Undefined)
    first = builder.insert_element(blank, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(ir.IntType(32), LANES)(None))


def _lane_by_lane(emit: Callable[..., Any]) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments, signature.args, strict=True)
        return emit(builder, *(_widened(context, builder, *pair) for pair in pairs))

    return generate


def _define(operation: Any, result: _Vector, emit: Callable[..., Any]) -> None:
    def typer(left: Any, right: Any) -> _Vector | None:
        return result if isinstance(left, _Vector) or isinstance(right, _Vector) else None

    type_callable(operation)(lambda _: typer)
    for plain in (types.Number, types.Boolean):
        lower_builtin(operation, _Vector, plain)(_lane_by_lane(emit))
        lower_builtin(operation, plain, _Vector)(_lane_by_lane(emit))
    lower_builtin(operation, _Vector, _Vector)(_lane_by_lane(emit))


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.fcmp_ordered(sign, left, right)


for _operation, _result, _emit in (
    (operator.add, _NUMBERS, ir.IRBuilder.fadd),
    (operator.iadd, _NUMBERS, ir.IRBuilder.fadd),
    (operator.sub, _NUMBERS, ir.IRBuilder.fsub),
    (operator.isub, _NUMBERS, ir.IRBuilder.fsub),
    (operator.mul, _NUMBERS, ir.IRBuilder.fmul),
    (operator.truediv, _NUMBERS, ir.IRBuilder.fdiv),
    (operator.gt, _FLAGS, _comparison(">")),
    (operator.ge, _FLAGS, _comparison(">=")),
    (operator.lt, _FLAGS, _comparison("<")),
    (operator.and_, _FLAGS, ir.IRBuilder.and_),
    (operator.or_, _FLAGS, ir.IRBuilder.or_),
):
    _define(_operation, _result, _emit)


def _call(builder: Any, name: str, *arguments: Any) -> Any:
    """Call one of LLVM's own functions of vectors."""
    vector = arguments[0].type
    suffix = f"v{LANES}{vector.element.intrinsic_name}"
    signature = ir.FunctionType(vector, [vector] * len(arguments))
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.{suffix}")
    return builder.call(function, arguments)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Return the address of the lanes that start at array[index]."""
    array, index = signature.args[:2]
    places = zip(cgutils.unpack_tuple(builder, arguments[1]), index, strict=True)
    indexes = [context.cast(builder, place, kind, types.intp) for place, kind in places]
    stored = context.make_array(array)(context, builder, arguments[0])
    first = cgutils.get_item_pointer(context, builder, array, stored, indexes)
    return builder.bitcast(first, _DOUBLES.as_pointer())


def _holds_lanes(array: Any, index: Any) -> bool:
    return array.layout == "C" and array.ndim == len(index) and array.dtype == types.float64


@_instruction
def load(_: Any, array: Any, index: Any) -> Any:
    """Return the lanes from array[index] on along the last axis, which must have that many left."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        return builder.load(address, align=8, typ=_DOUBLES)

    return (_NUMBERS(array, index), generate) if _holds_lanes(array, index) else None


@_instruction
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Write `value` to the lanes that `load` would read at array[index]."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments)
        builder.store(_widened(context, builder, arguments[2], value), address, align=8)

    return (types.void(array, index, value), generate) if _holds_lanes(array, index) else None


@_instruction
def filled(_: Any, value: Any) -> Any:
    """Return `value` in every lane."""
    return _NUMBERS(value), _lane_by_lane(lambda _, lanes: lanes)


@_instruction
def where(_: Any, flags: Any, chosen: Any, otherwise: Any) -> Any:
    """Return `chosen` in the lanes whose flag is set, and `otherwise` in the rest."""
    return _NUMBERS(flags, chosen, otherwise), _lane_by_lane(ir.IRBuilder.select)


@_instruction
def bits(_: Any, flags: Any) -> Any:
    """Return the number whose bit k is the flag of lane k."""

    def emit(builder: Any, lanes: Any) -> Any:
        return builder.zext(builder.bitcast(lanes, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(flags), _lane_by_lane(emit)


@_instruction
def multiply_add(_: Any, left: Any, right: Any, added: Any) -> Any:
    """Return left * right + added, in one instruction where the processor has it."""
    generate = _lane_by_lane(lambda builder, *terms: _call(builder, "fmuladd", *terms))
    return _NUMBERS(left, right, added), generate


@_instruction
def magnitude(_: Any, value: Any) -> Any:
    """Return each lane's absolute value."""
    return _NUMBERS(value), _lane_by_lane(lambda builder, lanes: _call(builder, "fabs", lanes))


@_instruction
def root(_: Any, value: Any) -> Any:
    """Return each lane's square root."""
    return _NUMBERS(value), _lane_by_lane(lambda builder, lanes: _call(builder, "sqrt", lanes))


@_instruction
def inverse_root(_: Any, value: Any) -> Any:
    """Return 1 / sqrt(x) to double precision, for x from 1e-37 to 1e38, in a third of the time.

    With r the answer in single precision and e = 1 - x r^2, it is r (1 + e / 2 + 3 e^2 / 8).
    """

    def emit(builder: Any, x: Any) -> Any:
        single = _call(builder, "sqrt", builder.fptrunc(x, _SINGLES))
        rough = builder.fpext(builder.fdiv(_SINGLES([1.0] * LANES), single), _DOUBLES)
        one, half, three_eighths = (_DOUBLES([number] * LANES) for number in (1.0, 0.5, 0.375))
        error = _call(builder, "fmuladd", builder.fneg(builder.fmul(x, rough)), rough, one)
        series = _call(builder, "fmuladd", error, three_eighths, half)
        return _call(builder, "fmuladd", builder.fmul(rough, error), series, rough)

    return _NUMBERS(value), _lane_by_lane(emit)
