"""From a user's Python functions to functions that Numba compiles to the same effect."""
