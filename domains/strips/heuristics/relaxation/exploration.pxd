cimport cython
from plansearch.engine.space cimport Evaluator
from ...spaces.lists cimport Lists
from ...spaces.progression cimport ProgressionSpace
from .queue cimport CostQueue
from .relaxed cimport RelaxedTask

cdef double INFINITY
cdef long long UNREACHED, CEILING
cdef int GOAL

@cython.final
cdef class Exploration:
    cdef readonly RelaxedTask relaxed
    cdef readonly long long[::1] costs
    cdef readonly int[::1] supporter
    cdef double[::1] repetitions
    cdef bint _additive, _repeats
    cdef Lists _needs, _gives, _readers
    cdef int[::1] _need_counts, _missing, _ready
    cdef CostQueue _queue

    cpdef double run_to_goal(self) except -1
    cpdef void finish(self) noexcept
    @cython.locals(rule=int)
    cpdef list run_without(self, list rules)
    cpdef double cost_of(self, int fact) noexcept
    cdef void _reset(self)
    @cython.locals(index=int, fact=int)
    cdef void _spread(self, bint stop_at_goal) noexcept
    @cython.locals(count=Py_ssize_t)
    cdef inline int _count_down(self, int fact) noexcept
    cdef inline bint _may_improve(self, int rule, long long cost) noexcept
    @cython.locals(cost=cython.longlong)
    cdef inline long long _summed_needs(self, int rule) noexcept
    cdef inline void _fire(self, int rule, long long cost) noexcept
    @cython.locals(times=double, cost=cython.longlong)
    cdef void _fire_repeatedly(self, int rule, long long before) noexcept
    @cython.locals(is_cheaper=bint)
    cdef inline bint _offer(self, int fact, int rule, long long cost) noexcept

cdef class GoalCost(Evaluator):
    cdef readonly Exploration exploration
    cdef ProgressionSpace space

    cpdef double evaluate(self, int state, int parent, int action) except? -1
