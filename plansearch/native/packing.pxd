cimport cython
from plansearch.engine.containers.store cimport StateStore
from plansearch.engine.limits cimport budget

ctypedef unsigned long long word_t

@cython.final
cdef class Rows:
    cdef readonly Py_ssize_t length, room
    cdef readonly long long[::1] items
    cdef readonly double[::1] costs
    cdef size_t _first_item, _first_cost
    cdef tuple _arrays

    @cython.locals(index=Py_ssize_t)
    cpdef list read(self, Py_ssize_t row)
    @cython.locals(index=Py_ssize_t)
    cpdef void write(self, Py_ssize_t row, fields)
    cpdef size_t address(self, Py_ssize_t row) noexcept
    cpdef size_t cost_address(self, Py_ssize_t row) noexcept
    @cython.locals(index=Py_ssize_t)
    cpdef bint are_equal(self, Py_ssize_t row, Py_ssize_t other) noexcept

@cython.final
cdef class Packing:
    cdef readonly StateStore store
    cdef readonly int bits
    cdef Py_ssize_t _length
    cdef long long[::1] _least
    cdef word_t[::1] _masks
    cdef int[::1] _shifts, _ends

    @cython.locals(field=Py_ssize_t, excess=word_t, packed=word_t, offset=word_t)
    cpdef int intern(self, Rows rows, Py_ssize_t row) except -2
    @cython.locals(field=Py_ssize_t, packed=word_t, offset=word_t)
    cpdef void unpack(self, Py_ssize_t state, Rows rows, Py_ssize_t row) noexcept
    @cython.locals(rows=Rows, lowest=Rows, highest=Rows, packing=Packing)
    cpdef Packing widened(self, fields, margin)
