cimport cython
from plansearch.native cimport pointers as foreign
from libc.math cimport NAN

cdef Py_ssize_t ROWS, COSTS, ROOM, COUNT

@cython.final
cdef class Routine:
    cdef size_t _code, _block_address
    cdef long long[::1] _block
    cdef object _sites, _referents

    cpdef double call(self, size_t state) except? NAN
    cpdef void aim(self, size_t rows, size_t costs, Py_ssize_t room) noexcept
    cpdef Py_ssize_t count(self) noexcept
