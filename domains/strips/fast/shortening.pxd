cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.vector cimport IntVector
from ..spaces.lists cimport Lists

@cython.final
cdef class Elimination:
    cdef Lists _conditions, _adds, _deletes
    cdef int[::1] _first_effect
    cdef unsigned char[::1] _before, _true, _kept, _trial, _fires
    cdef int _length
    cdef long long _work

    @cython.locals(step=int)
    cpdef list needed_steps(self)
    cdef bint _works_without(self, int first) except -1
    cdef inline bint _holds(self, int row) noexcept
    cdef void _apply(self, int step) noexcept
