"""A user's domain as machine code.

`translation/` rewrites the user's functions so that each operator is one of the checked `operations/`, and each
attribute is data in a block of memory. `compiling.py` hands that to Numba, and `space.py` lets the engine call the
result. Only `jit` itself imports Numba.
"""

from plansearch.native.comparing import Comparison, compare
from plansearch.native.domain import jit
from plansearch.native.states import replaced

__all__ = ["Comparison", "compare", "jit", "replaced"]
