"""From a program to machine code, through Numba and its cache on disk.

Numba alone would not notice an edit to a helper or a global. Here the cached function is named by a digest of the whole
translation, with the types of its data, so an entry is never stale. The data themselves are no part of the code.
"""

import ast
import hashlib
import warnings
from array import array
from functools import cache
from math import nan
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba.core import types

from plansearch.native.messages import explained
from plansearch.native.operations import OPERATIONS
from plansearch.native.operations.base import OURS
from plansearch.native.routine import Role, Routine
from plansearch.native.states import Form
from plansearch.native.translation.expressions import FORM
from plansearch.native.translation.program import Program

WORDS = types.CPointer(types.int64)
SIGNATURE = types.float64(WORDS, WORDS)
_COMPILED: dict[str, Any] = {}  # by digest: the entry point, or Numba's report of why there is none

# The entry points below are copied for each program, and see its globals in place of these.
jit__root: Any = None
jit__form = jit__enter = jit__read = jit__estimate = jit__root


def _successors(block: Any, state: Any) -> Any:
    try:
        jit__enter(block, 0)
        jit__root(block, jit__read(state, 0, jit__form))
        return 0.0
    except Exception:
        return nan


def _is_goal(block: Any, state: Any) -> Any:
    try:
        jit__enter(block, 0)
        return 1.0 if jit__root(block, jit__read(state, 0, jit__form)) else 0.0
    except Exception:
        return nan


def _heuristic(block: Any, state: Any) -> Any:
    try:
        jit__enter(block, 0)
        return jit__estimate(block, 0, jit__root(block, jit__read(state, 0, jit__form)))
    except Exception:
        return nan


ENTRIES = {Role.SUCCESSORS: _successors, Role.IS_GOAL: _is_goal, Role.HEURISTIC: _heuristic}


class Compiled:
    """Machine code at `address`, and the data of `program`."""

    def __init__(self, address: int, program: Program) -> None:
        self._address, self._program = address, program

    def is_current(self) -> bool:
        """Whether no attribute, global or method that it uses has changed."""
        return all(is_unchanged() for is_unchanged in self._program.assumptions.values())

    def routine(self) -> Routine:
        return Routine(self._address, array("q", self._program.block.words), self._program.sites, self._program)


def compile_function(role: Role, function: Any, form: Form, extras: tuple[Any, ...]) -> Compiled:
    """`function(state, *extras)` as machine code, with the data that it reads as they are now."""
    program = Program(function, extras, emits=role is Role.SUCCESSORS)
    parts = [role, form, program.root, *(ast.dump(each.tree) for each in program.functions)]
    parts += [(name, value) for name, value in program.externals.items() if isinstance(value, types.Type)]
    digest = hashlib.sha256(_own_source() + repr(parts).encode()).hexdigest()[:32]
    if digest not in _COMPILED:
        _COMPILED[digest] = _compile(program, role, form, digest)
    if isinstance(_COMPILED[digest], str):
        raise explained(_COMPILED[digest], program)
    return Compiled(_COMPILED[digest].address, program)


def _compile(program: Program, role: Role, form: Form, digest: str) -> Any:
    namespace: dict[str, Any] = {OURS + name: operation for name, operation in OPERATIONS.items()} | program.externals
    namespace |= {"__name__": __name__, "nan": nan, f"{OURS}error": ValueError, f"{OURS}true": True}
    namespace[FORM] = types.UniTuple(types.int64, form.length) if form.is_tuple else types.int64
    for number, (tree, _, is_inlined) in enumerate(program.functions):
        exec(compile(ast.Module([tree], []), f"<{OURS}{number}>", "exec"), namespace)
        function = namespace[tree.name]
        function.__qualname__ += digest  # the symbols of all programs share one table
        options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": is_inlined}
        namespace[tree.name] = numba.njit(boundscheck=True, **options)(function)
    namespace[f"{OURS}root"] = namespace[program.root]
    entry = FunctionType(ENTRIES[role].__code__, namespace)
    entry.__qualname__ = f"{role.value}_{digest}"
    try:
        with warnings.catch_warnings(action="ignore", category=numba.NumbaWarning):
            return numba.cfunc(SIGNATURE, cache=True)(entry)
    except Exception as error:  # Numba has no one class for what it cannot compile
        return str(error)


@cache
def _own_source() -> bytes:
    return b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py")))
