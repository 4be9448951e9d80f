cimport cython
from plansearch.engine.space cimport PackedSpace
from plansearch.engine.containers.vector cimport IntVector
from .lists cimport Lists
from .pairs cimport Pairs

cdef class RegressionSpace(PackedSpace):
    cdef readonly object task
    cdef Pairs _pairs
    cdef dict _numbers
    cdef Lists _preconditions, _effects, _achievers
    cdef double[::1] _costs
    cdef IntVector _literals
    cdef long long _stamp
    cdef long long[::1] _relevant
    cdef unsigned long long[::1] _initial

    cpdef int start(self) except -1
    cpdef bint is_goal(self, int state) except -1
    cpdef void actions(self, int state, IntVector out)
    cpdef int result(self, int state, int action) except -1
    cpdef double cost(self, int state, int action) except -1
    @cython.locals(bits=cython.ulonglong, literal=int)
    cpdef void unpack(self, int state, IntVector out)
    cpdef object decode(self, int state)
    @cython.final
    cdef bint _regress(self, int state, int operator) noexcept
    @cython.final
    cdef bint _has_mutex(self) noexcept
    @cython.final
    cdef bint _fits(self, int operator) noexcept
    @cython.final
    cdef inline bint _has(self, int literal) noexcept
    @cython.final
    @cython.locals(bit=cython.ulonglong)
    cdef inline void _put(self, int literal, bint present) noexcept
