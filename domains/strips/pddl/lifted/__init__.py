"""The lifted model: a domain and a problem as their files state them, with every name checked.

A term is a string: a variable if it starts with `?`, else an object. `str` of a condition is its PDDL text.
A `line` is where the file has that part, or 0.
"""

# ruff: noqa: F403

from .conditions import *
from .problems import *
from .schemas import *
