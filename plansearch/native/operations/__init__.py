"""The operations that translated code calls in place of Python's: Numba's, with the checks that Numba leaves out."""

from plansearch.native.operations import arithmetic, control, data, sequences, tables
from plansearch.native.operations.base import OPERATIONS

__all__ = ["OPERATIONS", "arithmetic", "control", "data", "sequences", "tables"]
