cimport cython
from plansearch.engine.space cimport SuccessorFilter
from plansearch.engine.containers.vector cimport IntVector
from .lists cimport Lists
from .states cimport Valuation

cdef int TRIAL_STATES
cdef double LEAST_PRUNED

cdef class StubbornSets(SuccessorFilter):
    cdef readonly bint is_on
    cdef Valuation _valuation
    cdef Lists _needs, _effects, _users
    cdef long long _stamp, _offered, _kept
    cdef long long[::1] _members, _wanted
    cdef IntVector _waiting

    cpdef void prune(self, int state, IntVector actions)
    @cython.final
    cdef void _close(self)
    @cython.final
    cdef inline bint _enable(self, int row) except -1
    @cython.final
    cdef inline void _add_interfering(self, int operator)
    @cython.final
    cdef inline void _want(self, int row)
