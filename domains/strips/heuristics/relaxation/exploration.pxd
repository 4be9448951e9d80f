cimport cython
from plansearch.engine.space cimport Evaluator
from ...spaces.lists cimport Lists
from ...spaces.states cimport Valuation
from .relaxed cimport CostQueue, RelaxedTask

cdef double INFINITY
cdef long long UNREACHED, CEILING
cdef int GOAL

@cython.final
cdef class Exploration:
    cdef readonly RelaxedTask relaxed
    cdef readonly long long[::1] costs
    cdef readonly int[::1] supporter
    cdef bint _additive
    cdef Lists _needs, _gives, _readers
    cdef int[::1] _need_counts, _missing, _ready
    cdef CostQueue _queue

    cpdef double run_to_goal(self) except -1
    @cython.locals(rule=int)
    cpdef list run_without(self, list rules)
    cpdef double cost_of(self, int fact) noexcept
    cdef void _reset(self)
    @cython.locals(index=int, fact=int)
    cdef void _spread(self, bint stop_at_goal) noexcept
    @cython.locals(count=Py_ssize_t)
    cdef inline int _count_down(self, int fact) noexcept
    cdef inline bint _may_improve(self, int rule, long long cost) noexcept
    cdef inline void _fire(self, int rule, long long cost) noexcept

cdef class GoalCost(Evaluator):
    cdef readonly Exploration exploration
    cdef Valuation _valuation

    cpdef double evaluate(self, int state, int parent, int action) except? -1
