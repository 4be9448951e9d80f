"""Python's built-in functions and containers, in Python. It is never run, but translated like the user's code.

This is the closed list of what is compiled: tests/native/test_operations.py holds each entry against Python. For a
method that returns `NotImplemented`, or is not here, Python is asked if it is pure; else it is refused. A failed
`assert` lets Python take the whole call over. `isinstance`, and a record's length, are known as the code is written.
"""

from plansearch.native.library import (
    arrays,
    complexes,
    entries,
    functions,
    iterators,
    numbers,
    sequences,
    sets,
    strings,
    tables,
)
from plansearch.native.library.functions import bound, is_among
from plansearch.native.library.primitives import evolved, joined
from plansearch.native.library.registry import FIELDS, FUNCTIONS, ORDER_FREE, Primitive, is_numpys, is_pure, member
from plansearch.native.library.sets import in_pythons_order

__all__ = [
    "FIELDS",
    "FUNCTIONS",
    "ORDER_FREE",
    "Primitive",
    "arrays",
    "bound",
    "complexes",
    "entries",
    "evolved",
    "functions",
    "in_pythons_order",
    "is_among",
    "is_numpys",
    "is_pure",
    "iterators",
    "joined",
    "member",
    "numbers",
    "sequences",
    "sets",
    "strings",
    "tables",
]
