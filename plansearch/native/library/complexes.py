"""Complex numbers with small whole parts, which puzzles use for places and headings."""

import sys
from typing import Any

from plansearch.native.library.primitives import make
from plansearch.native.library.registry import stands_for

EXACT = 2**26  # up to here products are exact, so it does not matter how Python rounds them
ARE_REALS_WIDENED = sys.version_info < (3, 14)  # which decides the signs of zeros


def _is_number(value: Any) -> bool:
    return type(value) is complex or (ARE_REALS_WIDENED and (type(value) is int or type(value) is float))


def _parts(number: Any) -> tuple[float, float]:
    return (number.real, number.imag) if type(number) is complex else (float(number), 0.0)


def _is_exact(part: float) -> bool:
    return abs(part) <= EXACT and part == int(part)


@stands_for(complex)
def complex_(real: Any = 0, imag: Any = 0) -> Any:
    assert not isinstance(real, (str, complex))
    return make(complex, float(real), float(imag))


@stands_for(complex)
class Complexes:
    def __add__(self: Any, other: Any) -> Any:
        if not _is_number(other):
            return NotImplemented
        return make(complex, self.real + _parts(other)[0], self.imag + _parts(other)[1])

    def __sub__(self: Any, other: Any) -> Any:
        if not _is_number(other):
            return NotImplemented
        return make(complex, self.real - _parts(other)[0], self.imag - _parts(other)[1])

    def __mul__(self: Any, other: Any) -> Any:
        if not _is_number(other):
            return NotImplemented
        (a, b), (c, d) = _parts(self), _parts(other)
        assert all(map(_is_exact, (a, b, c, d)))
        return make(complex, a * c - b * d, a * d + b * c)

    def __neg__(self: Any) -> Any:
        return make(complex, -self.real, -self.imag)
