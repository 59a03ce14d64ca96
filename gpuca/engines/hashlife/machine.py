"""What recursion.py needs of numba: a decorator, and two instructions that Python lacks."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import njit, typeof, void
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., object])
PLAIN = {None: None, bool: False, int: 1 << 40, tuple[int, int]: (1 << 40, 1 << 40)}


def compiler(
    examples: Mapping[Any, object], inlined: bool = False
) -> Callable[[Function], Function]:
    """Compiles a function at once, for the types of the examples of its annotations."""
    types = {kind: typeof(example) for kind, example in {**PLAIN, **examples}.items()}
    # With no allocation, arrays need no reference counts. Those would cost more than all the rest.
    options = {"nogil": True, "_nrt": False, "no_cfunc_wrapper": True, "forceinline": inlined}

    def compiled(function: Function) -> Function:
        *parameters, result = (types[kind] for kind in function.__annotations__.values())
        if inlined:
            return cast(Function, njit(no_cpython_wrapper=True, **options)(function))
        with suppress(RuntimeError):  # no folder can be written, so each process compiles anew
            return cast(Function, njit(result(*parameters), cache=True, **options)(function))
        return cast(Function, njit(result(*parameters), **options)(function))

    return compiled


def calling(_: Any, address: Any, arguments: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, values: Any) -> None:
        words = [builder.extract_value(values[1], place) for place in range(len(arguments))]
        kind = ir.FunctionType(ir.VoidType(), [word.type for word in words])
        builder.call(builder.inttoptr(values[0], kind.as_pointer()), words)

    return void(address, arguments), write


def prefetching(_: Any, array: Any, index: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, values: Any) -> None:
        first, number = context.make_array(array)(context, builder, values[0]).data, ir.IntType(32)
        place = builder.bitcast(builder.gep(first, [values[1]]), ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [place.type, number, number, number])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        builder.call(function, [place, number(0), number(3), number(1)])  # read, to keep, data

    return void(array, index), write


call: Callable[[int, tuple[Any, ...]], None] = intrinsic(calling)
"""Calls the machine code at an address, with some 64-bit numbers."""
prefetch: Callable[[Any, int], None] = intrinsic(prefetching)
"""Starts to bring an array's item into the processor's cache."""
