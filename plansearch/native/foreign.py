"""Calling machine code from the interpreter. Compiled modules use pointers.pxd in its place."""

import ctypes
from functools import cache
from typing import Any

# This kind of function keeps the interpreter's lock, and raises what the code left pending.
ROUTINE = ctypes.PYFUNCTYPE(ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p)


def call(code: int, block: int, state: int) -> float:
    """All three are addresses."""
    answer: float = _function(code)(block, state)
    return answer


@cache
def _function(code: int) -> Any:
    return ROUTINE(code)
