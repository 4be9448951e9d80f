cimport cython
from plansearch.engine.containers.vector cimport FloatVector, IntVector, WordVector
from plansearch.engine.space cimport Dominance, Evaluator, PackedSpace
from ..lists cimport Lists
from ..progression cimport ProgressionSpace
from .timetable cimport Timetable

cdef int INNER, PARENT, EVENT, DEPTH, INNER_SIZE, LINKS, LEAST, MOST, MAKESPAN, TIMES, WHOLE, EVENT_WORK, LATE_WEIGHT
cdef unsigned long long MIX, ALL_BITS

cdef class TimetableSpace(PackedSpace):
    cdef readonly ProgressionSpace inner
    cdef readonly Timetable table
    cdef readonly list origins
    cdef readonly double scale
    cdef public double fee_weight, time_weight
    cdef public bint is_thorough
    cdef public list prefix
    cdef public Evaluator focus
    cdef public object approves, goal_test
    cdef readonly long long least, most
    cdef int _parent, _action, _child, _priced_depth
    cdef double _extra_work
    cdef object _steps
    cdef int[::1] waived
    cdef Lists _goal
    cdef IntVector _links
    cdef WordVector _times
    cdef FloatVector _fees
    cdef dict _spans, _read

    cpdef int start(self) except -1
    cpdef bint is_goal(self, int state) except -1
    @cython.locals(first=Py_ssize_t, count=Py_ssize_t, index=Py_ssize_t)
    cpdef void actions(self, int state, IntVector out)
    cpdef int result(self, int state, int action) except -1
    cpdef double cost(self, int state, int action) except? -1
    cpdef void truncate(self, int size)
    cpdef object decode(self, int state)
    cdef int _successor(self, int state, int action) except -1
    @cython.locals(event=int)
    cdef bint _has_passed(self, int state, int inner) noexcept
    cdef double fee(self, int inner, int action) except? -1
    @cython.locals(elapsed="long long")
    cpdef double value(self, int state) except? -1
    cdef double fine(self) noexcept
    cdef int inner_of(self, int state) noexcept
    cpdef void load(self, int state)
    cpdef void find_span(self, int inner, int action)
    cdef bint _schedule(self, int state) except -1
    @cython.locals(code=cython.ulonglong, time=cython.ulonglong, slot=Py_ssize_t)
    cdef int _add(self, int inner, int parent, int action, double fees) except -1

cdef class Sooner(Dominance):
    cdef TimetableSpace _space
    cdef int[::1] _atoms

    @cython.locals(space=TimetableSpace, slot=Py_ssize_t)
    cpdef int group(self, int state, FloatVector amounts) except -1

cdef class Timeless(Evaluator):
    cdef Evaluator _inner
    cdef TimetableSpace _space

    cpdef double evaluate(self, int state, int parent, int action) except? -1
    cpdef bint prefers(self, int action) except -1
