"""Python's built-in functions and containers, in Python. It is never run, but translated like the user's code.

This is the closed list of what is compiled: tests/native/test_operations.py holds each entry against Python. For a
method that returns `NotImplemented`, or is not here, Python is asked if it is pure; else it is refused. A failed
`assert` lets Python take the whole call over. `isinstance`, and a record's length, are known as the code is written.
"""

from . import arrays, complexes, functions, iterators, numbers, sequences, sets, strings, tables  # noqa: F401
