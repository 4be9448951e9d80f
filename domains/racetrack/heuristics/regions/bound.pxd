cimport cython
from . cimport sweep
from .sweep cimport Sweep
from ..classic cimport MoveCount

cdef double INFINITY

cdef class RegionBound(MoveCount):
    cdef readonly Sweep table
    cdef public bint is_walled_off
    cdef object _prepare, _finish
    cdef bint _backwards

    cpdef bint advance(self, long long work) except -1
    cpdef bint covers_start(self) except -1
    cpdef double estimate(self, int x, int y, int u, int v) except? -1
    @cython.final
    cdef inline bint _can_stop(self, int x, int y, int u, int v) noexcept
    @cython.final
    cdef inline int _look_up(self, int x, int y, int u, int v) noexcept
    cdef void _seed_finish(self)
    cdef void _seed(self, int x, int y, int u, int v)
