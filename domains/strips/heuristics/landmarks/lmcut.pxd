cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.space cimport Evaluator
from plansearch.engine.containers.vector cimport IntVector
from ...spaces.lists cimport Lists
from ...spaces.progression cimport ProgressionSpace
from ...spaces.regression cimport RegressionSpace
from ..relaxation.queue cimport CostQueue
from ..relaxation.relaxed cimport RelaxedTask

cdef double INFINITY, NEARLY
cdef long long UNREACHED, CEILING

@cython.final
cdef class Cutter:
    cdef RelaxedTask relaxed
    cdef IntVector goals
    cdef long long[::1] left
    cdef int[::1] landmark
    cdef int landmark_size, _free_goals
    cdef Lists _needs, _gives, _readers, _givers, _rules
    cdef readonly long long work
    cdef long long _stamp
    cdef long long[::1] _hmax, _zone_marks, _cut_marks
    cdef int[::1] _owner, _missing, _supporter, _zone, _entries
    cdef bint _repeats
    cdef double[::1] _repetitions
    cdef CostQueue _queue

    cdef void restore_costs(self) noexcept
    cdef bint explore(self) noexcept
    @cython.locals(highest=cython.longlong)
    cdef long long hmax(self) noexcept
    cdef bint is_cut(self, int operator) noexcept
    cdef void begin_landmark(self) noexcept
    cdef void add_to_landmark(self, int operator) noexcept
    cdef long long cut(self) noexcept
    @cython.locals(best=int, fewest=int, count=int)
    cdef int _choose_goal(self, long long highest) noexcept
    cdef int _mark_zone(self, int goal) noexcept
    cdef long long _find_landmark(self, int entry_count) noexcept
    @cython.locals(worth=double, fewest=double)
    cdef long long _weigh_landmark(self) noexcept
    cdef long long _share(self, int operator, long long worth) noexcept
    cdef inline bint _needs_zone(self, int rule) noexcept
    cdef inline int _next_fact(self) noexcept
    cdef void _lower(self) noexcept
    cdef inline void _support(self, int rule) noexcept
    cdef inline void _fire(self, int rule) noexcept
    @cython.locals(cost=cython.longlong)
    cdef void _fire_repeatedly(self, int rule) noexcept
    cdef inline void _offer(self, int fact, long long cost) noexcept

cdef class LandmarkCut(Evaluator):
    cdef readonly Cutter cutter
    cdef ProgressionSpace _progression
    cdef RegressionSpace _regression

    @cython.locals(total=cython.longlong, hmax=cython.longlong)
    cpdef double evaluate(self, int state, int parent, int action) except? -1
    cdef void load(self, int state)
