cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.vector cimport IntVector

@cython.final
cdef class Lists:
    cdef readonly int size
    cdef readonly int[::1] starts, items

    @cython.locals(index=int)
    cpdef list row(self, int row)
    cpdef int length(self, int row) noexcept
    @cython.locals(inverse=Lists, index=int, item=int, row=int)
    cpdef Lists inverse(self, int size)

@cython.final
cdef class SubsetIndex:
    cdef int[::1] _order, _literals, _skips, _firsts

    @cython.locals(place=int, node=Py_ssize_t)
    cpdef void find(self, unsigned char[::1] holds, IntVector out)
