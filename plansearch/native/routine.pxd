cimport cython
from plansearch.native cimport pointers as foreign
from libc.math cimport NAN

cdef Py_ssize_t ROWS, COSTS, ROOM, LENGTH, COUNT, ORDER, IS_FULL, THOROUGH_CALLS

@cython.final
cdef class Routine:
    cdef size_t _code, _block_address
    cdef long long[::1] _block
    cdef readonly bint is_order_sensitive
    cdef long long _reordered
    cdef object _program, _answers, _callbacks, _arena, _takeovers

    cpdef double call(self, size_t state) except? NAN
    cpdef int other_orders(self) noexcept
    cpdef double call_in_order(self, int order, size_t state) except? NAN
    cpdef void aim(self, size_t rows, size_t costs, Py_ssize_t room, Py_ssize_t length) noexcept
    cpdef Py_ssize_t count(self) noexcept
