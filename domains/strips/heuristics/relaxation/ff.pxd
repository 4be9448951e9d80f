cimport cython
from plansearch.engine.containers.vector cimport IntVector
from .exploration cimport Exploration, GoalCost
from .relaxed cimport RelaxedTask

cdef double INFINITY
cdef int GOAL

@cython.final
cdef class RelaxedPlan:
    cdef Exploration _exploration
    cdef RelaxedTask _relaxed
    cdef long long _stamp
    cdef long long[::1] _fact_marks, _operator_marks
    cdef double[::1] _counts
    cdef IntVector _waiting

    cpdef void clear(self) noexcept
    @cython.locals(total=double, more=double)
    cpdef double support(self, int fact) except -1
    cpdef bint has(self, int operator) noexcept
    cpdef bint supports(self, int fact) noexcept
    cdef inline void _want(self, int fact)

cdef class FF(GoalCost):
    cdef RelaxedPlan _plan

    cpdef double evaluate(self, int state, int parent, int action) except? -1
    cpdef bint prefers(self, int action) except -1
