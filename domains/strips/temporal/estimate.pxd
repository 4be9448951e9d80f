cimport cython
from plansearch.engine.containers.vector cimport IntVector
from plansearch.engine.space cimport Evaluator
from ..heuristics.relaxation.queue cimport CostQueue
from ..heuristics.relaxation.relaxed cimport RelaxedTask
from ..spaces.lists cimport Lists
from ..spaces.temporal.space cimport TimetableSpace
from ..spaces.temporal.timetable cimport Timetable, moment

cdef double INFINITY, MAX_DELAY
cdef moment UNREACHED
cdef int GOAL, WHOLE, START, END

cdef class Estimate(Evaluator):
    cdef public double greed, pace, toll, ceiling, thrift, caution
    cdef public bint counts_past
    cdef public int max_steps
    cdef TimetableSpace _space
    cdef Timetable _table
    cdef RelaxedTask _relaxed
    cdef Lists _expiring
    cdef CostQueue _queue
    cdef IntVector _wanted, _plan
    cdef double[::1] _fees, _works
    cdef unsigned char[::1] _is_early, _is_wanted, _is_planned, _is_overrun
    cdef int[::1] _timed, _need_counts, _missing, _supporters
    cdef moment[::1] _times, _begins, _ends, _ranks, _unreached, _lengths
    cdef int _inner
    cdef double _penalty

    cpdef double evaluate(self, int state, int parent, int action) except? -1
    @cython.final
    @cython.locals(weight=double, done=double, work=double, delay=double, soonest=moment, before=moment, end=moment)
    cdef double _estimate(self, int state) except? -1
    @cython.locals(index=int)
    cpdef bint prefers(self, int action) except -1
    @cython.final
    @cython.locals(place=int, index=int, fact=int)
    cdef bint _explore(self) except -1
    @cython.final
    @cython.locals(index=int, rule=int, floor=moment, readers=Lists)
    cdef inline void _settle(self, int fact)
    @cython.final
    @cython.locals(index=int)
    cdef inline bint _may_improve(self, int rule, moment begin, moment end) noexcept
    @cython.final
    @cython.locals(index=int, operator=int, fact=int, begin=moment, end=moment, time=moment, work=double, shift=moment, least=moment, is_step=bint)
    cdef void _fire(self, int rule)
    @cython.final
    @cython.locals(step=int)
    cdef inline bint _fit(self, int operator, moment time) except -1
    @cython.final
    cdef inline double _work(self, int operator) noexcept
    @cython.final
    @cython.locals(place=int, duration=double)
    cdef double _work_done(self) noexcept
    @cython.final
    @cython.locals(index=int, fact=int, operator=int, end=moment)
    cdef moment _soonest_end(self) noexcept
    @cython.final
    @cython.locals(index=Py_ssize_t)
    cdef void _forget_plan(self) noexcept
    @cython.final
    @cython.locals(index=int, rule=int, operator=int, fact=int, work=double, done=Py_ssize_t, place=Py_ssize_t)
    cdef double _find_plan(self) except -1
    @cython.final
    @cython.locals(index=Py_ssize_t, rule=int, operator=int)
    cdef moment _enter_plan(self, moment end) except -1
