cimport cython
from libc cimport math
from ...spaces.lists cimport Lists
from ...spaces.numeric.arithmetic cimport Polynomials
from ...spaces.numeric.progression cimport NumericSpace
from ...spaces.progression cimport ProgressionSpace
from ..relaxation.relaxed cimport RelaxedTask

cdef double INFINITY, MAX_REPETITIONS, SLACK

cdef class NumericRelaxation(RelaxedTask):
    cdef readonly double[::1] deficit
    cdef readonly int[::1] rule_of
    cdef readonly Lists steps_to
    cdef readonly long long size
    cdef NumericSpace _space
    cdef int[::1] _literals, _rows, _gain_rows
    cdef int _state
    cdef double _numerator, _denominator
    cdef Polynomials _sides, _gains
    cdef unsigned char[::1] _strict
    cdef double[::1] _most, _least, _least_costs

    @cython.locals(fact=int)
    cpdef void load_state(self, ProgressionSpace space, int state)
    @cython.final
    cdef bint holds(self, int fact, int state) except -1
    cdef double fewest(self, int step) noexcept
    @cython.locals(gain=double, deficit=double)
    cdef double expected(self, int step) noexcept
    @cython.locals(index=int, least=double)
    cdef double least_cost(self, int fact) noexcept
    cdef double rounded(self, double estimate) noexcept
