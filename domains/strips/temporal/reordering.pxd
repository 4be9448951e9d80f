cimport cython
from libc cimport math
from plansearch.engine.containers.vector cimport IntVector
from plansearch.engine.limits cimport budget
from ..spaces.lists cimport Lists
from ..spaces.progression cimport ProgressionSpace
from ..spaces.temporal.space cimport TimetableSpace
from ..spaces.temporal.timetable cimport Timetable, moment

cdef double INFINITY, SMOOTHING
cdef int WHOLE, START, END, MAX_WAITING, MAX_STATES

@cython.final
cdef class Reordering:
    cdef public long long work
    cdef public int max_steps
    cdef int _start
    cdef long long _step_work
    cdef TimetableSpace _space
    cdef ProgressionSpace _inner
    cdef Timetable _table
    cdef double[::1] _profits
    cdef Lists _twins, _adds, _adders, _goal
    cdef IntVector _taken, _states, _waiting, _order, _trial, _causes, _critical, _along, _gainful
    cdef object _random

    @cython.locals(size=int, move=int, least=double, energy=double, value=double)
    cpdef list annealed(self, list plan, int moves, double heat)
    cdef int _open(self) except -1
    cdef void _restart(self)
    @cython.locals(is_as_before=bint, place=Py_ssize_t, index=int)
    cdef inline bint _take(self, int operator) except -1
    @cython.locals(state=int)
    cdef inline bint _apply(self, int operator) except -1
    @cython.locals(place=int, index=int)
    cdef bint _follow(self, IntVector order, int max_waiting) except -1
    @cython.locals(place=int, fees=double)
    cdef double _value(self) except? -1
    @cython.locals(place=int, total=double)
    cdef double _smoothing(self) noexcept
    @cython.locals(place=int, index=int, moved=bint, value=double, energy=double)
    cdef double _adopt(self) except? -1
    cdef inline moment _time(self, int place) noexcept
    @cython.locals(place=int, last=int, late=int)
    cdef void _note(self)
    @cython.locals(size=int, index=int, place=int, other=int, choice=double)
    cdef bint _move(self) except -1
    @cython.locals(old=int, atom=int)
    cdef bint _substitute(self, int place) except -1
    cdef inline double _draw(self) except -1
    cdef inline int _below(self, int count) except -1

@cython.locals(item=int, step=int)
cdef void _shift(IntVector vector, int source, int target) noexcept
