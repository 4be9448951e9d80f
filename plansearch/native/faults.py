"""Why compiled code stops. It only notes where and why; nothing that it did until then has any effect."""

import ast
from enum import IntEnum
from typing import Any, NamedTuple, NoReturn

from plansearch.user_code.blame import blame_user
from plansearch.wording import brief


class Fault(IntEnum):
    UNUSUAL = 0  # Python takes the call over: it raises what it would without jit, or gives its answer
    OVERFLOW = 1  # Python might go on, with ever larger numbers
    WRAPPED = 2
    ARENA = 3  # the call is repeated with more memory
    LENGTH = 4  # or with longer rows


OVERFLOWS = {
    Fault.OVERFLOW: "integer overflow: under jit an int has 64 bits, so it must stay within ±2**63",
    Fault.WRAPPED: "integer overflow in the small type of a NumPy array; put int(...) around the array's value",
}


class Site(NamedTuple):
    """A line of the user's code."""

    file: str
    line: int
    function: str


def raise_overflow(fault: Fault, site: Site, culprit: str, state: Any) -> NoReturn:
    """With a traceback that ends at `site`."""
    error = OverflowError(f"{site.file}:{site.line}: {OVERFLOWS[fault]}")
    blame_user(error, f"{culprit}, at the state {brief(state)}")
    statement = ast.increment_lineno(ast.parse("raise error"), site.line - 1)
    for node in ast.walk(statement):
        vars(node).update(col_offset=-1, end_col_offset=-1)  # no carets under the line
    exec(compile(statement, site.file, "exec").replace(co_name=site.function), {"error": error})
    raise error
