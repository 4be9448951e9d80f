cimport cython
from ..lists cimport Lists
from ..progression cimport ProgressionSpace
from ..states cimport Valuation
from .arithmetic cimport Numbers, Packing, Polynomials

@cython.final
cdef class Sums:
    cdef int[::1] _starts
    cdef Lists _conditions
    cdef Polynomials _dividends, _divisors
    cdef unsigned char[::1] _divides
    cdef bint is_exact

    @cython.locals(total=double, amount=int)
    cdef double rounded(self, int row, Valuation valuation, Numbers numbers) noexcept
    @cython.locals(total=object, amount=int)
    cdef object exact(self, int row, Valuation valuation, Numbers numbers)

cdef class NumericSpace(ProgressionSpace):
    cdef readonly Numbers numbers
    cdef readonly Lists targets
    cdef Numbers _old
    cdef Packing _packing
    cdef Lists _readers
    cdef int[::1] _comparison_atoms
    cdef Sums _changes, _charges
    cdef Polynomials _comparisons
    cdef unsigned long long[::1] _codes
    cdef double _denominator

    cpdef int initial(self) except -1
    cpdef double cost(self, int state, int action) except -1
    cpdef void unpack(self, int state)
    cpdef object decode(self, int state)
    cdef void _apply(self, int state, int action)
    @cython.locals(row=int, index=int)
    cdef void _update(self, int action)
    @cython.final
    cdef inline unsigned long long _changed(self, int number, int row) except? 0
    @cython.final
    cdef inline void _compare(self, int comparison)
