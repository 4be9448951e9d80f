cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.vector cimport IntVector

cdef class Index

@cython.final
cdef class Table:
    cdef readonly int arity, size
    cdef int[::1] key, _slots
    cdef IntVector cells
    cdef list _indexes

    cpdef int insert(self, list row) except -1
    cdef int find_key(self) noexcept
    cdef int add_key(self) except -1
    cdef inline int cell(self, Py_ssize_t row, int column) noexcept
    cpdef list names(self, int row, list objects)
    @cython.locals(index=Index)
    cdef Index index(self, long long columns)
    @cython.locals(order="int[::1]", spare="int[::1]", starts="int[::1]", row=int, column=int, value=int, place=int)
    cpdef list sorted_rows(self, int object_count)
    @cython.locals(code="long long", last=Py_ssize_t, slot=Py_ssize_t)
    cdef inline Py_ssize_t _slot_of_key(self) noexcept
    @cython.locals(column=int)
    cdef inline bint _holds_key(self, int row) noexcept
    cdef void _rehash(self)

@cython.final
cdef class Index:
    cdef long long columns
    cdef Table values
    cdef IntVector newest, lengths, earlier

    @cython.locals(row=int, width=int, column=int, chain=int)
    cdef void catch_up(self, Table table)
