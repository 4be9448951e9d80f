cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.vector cimport IntVector

from .tables cimport Index, Table

@cython.final
cdef class Pattern:
    cdef Table table
    cdef int[::1] terms
    cdef IntVector binding
    cdef int low, high, newest
    cdef long long free
    cdef Index index

    cdef int find(self) noexcept
    cdef inline void add(self)
    @cython.locals(columns="long long", bit="long long")
    cdef inline long long free_columns(self) noexcept
    @cython.locals(width=int, chain=int)
    cdef int count(self) except -1
    cdef bint bind(self, int row) noexcept
    cdef void release(self, long long columns) noexcept
    cdef inline void _write_key(self) noexcept

@cython.final
cdef class Join:
    cdef list _required, _order, _forbidden, _heads, _answers
    cdef int[::1] _outputs
    cdef IntVector _binding
    cdef bint _started
    cdef int _alarm_rows
    cdef object _alarm

    @cython.locals(pattern=Pattern, tried=bint)
    cpdef bint derive(self, list heads) except -1
    cpdef list answers(self)
    @cython.locals(pattern=Pattern)
    cdef bint _cover_all_rows(self) except -1
    @cython.locals(pattern=Pattern, place=int, best=int, fewest=int, count=int)
    cdef bint _extend(self, int matched, int cleared) except -1
    @cython.locals(found=bint, row=int)
    cdef bint _branch(self, Pattern pattern, int matched, int cleared) except -1
    @cython.locals(place=Py_ssize_t)
    cdef inline bint _outputs_are_bound(self) noexcept
    @cython.locals(head=Pattern, place=Py_ssize_t)
    cdef void _report(self)

@cython.locals(join=Join, busy=bint)
cpdef void saturate(list rules)
@cython.locals(variable=int)
cpdef void assign(IntVector binding, list variables, tuple values)
cdef void _swap(list patterns, int one, int other)
