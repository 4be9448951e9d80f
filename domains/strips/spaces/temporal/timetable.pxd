cimport cython
from ..lists cimport Lists

ctypedef long long moment

cdef moment NEVER
cdef int MAX_PASSES, WHOLE, START, END, SETTLED, PUT_OFF, IMPOSSIBLE, PAST, NOBODY

@cython.final
cdef class Timetable:
    cdef readonly object unit
    cdef readonly list steps
    cdef readonly dict slots
    cdef bint _has_limits
    cdef public bint is_lenient
    cdef readonly double lateness
    cdef readonly moment now, floor, makespan, begin, end
    cdef readonly int size, cause
    cdef readonly int[::1] step_of, part_of, events, causes
    cdef readonly moment[::1] least, most, ready, begins, ends
    cdef readonly unsigned char[::1] is_timed, is_late
    cdef moment _gap
    cdef int _capacity, _running_count
    cdef int[::1] _due, _window_parts, _setters, _running
    cdef unsigned char[::1] _is_due, _is_kept, _is_awaited
    cdef moment[::1] _limits, _opens, _closes, _initial, _releases, _leasts, _mosts
    cdef Lists _windows, _intervals, _reads, _raises, _consumed, _held

    cpdef void resize(self, int size)
    cpdef void put(self, int place, int event, moment least, moment most) noexcept
    @cython.locals(place=int, outcome=int)
    cpdef bint schedule(self) except -1
    @cython.locals(index=Py_ssize_t, slot=Py_ssize_t, place=int, outcome=int, step=int, part=int, start=int, before=double)
    cdef int _go_through(self) except -1
    @cython.locals(index=Py_ssize_t, outcome=int, step=int, start=int)
    cdef int _look_ahead(self) noexcept
    @cython.locals(index=int, start=int)
    cdef int _take_running(self, int step) noexcept
    @cython.locals(step=int, due=moment)
    cdef int _finish(self, int start) noexcept
    @cython.locals(ignored=int)
    cdef bint fit(self, int step, moment begin, moment least, moment most) noexcept
    @cython.locals(slot=Py_ssize_t, running=int, start=int, step=int, index=int)
    cdef void set_deadlines(self, Lists expiring)
    @cython.locals(index=int)
    cdef bint is_in_time(self, int step) noexcept
    cdef moment end_from(self, int step, moment end) noexcept
    cdef void occupy(self, int step, int part) noexcept
    @cython.locals(index=int, slot=int)
    cdef inline moment _latest(self, int row, moment time, int ignored) noexcept
    @cython.locals(index=int, window=int, part=int, interval=int, last=moment, overdue=moment, is_late=bint)
    cdef inline bint _settle(self, int step, moment begin, moment end, moment least, moment most) noexcept
    @cython.locals(index=int, slot=int, ready=moment)
    cdef inline void _raise(self, Lists rows, int row, moment time, int place) noexcept
