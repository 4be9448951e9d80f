cimport cython
from plansearch.engine.limits cimport budget
from . cimport segments
from .walls cimport WallIndex

ctypedef long long big

@cython.locals(forest=ParityForest, fewest=big)
cpdef bint separates(WallIndex walls, big x, big y, big other_x, big other_y) except -1

@cython.final
cdef class ParityForest:
    cdef WallIndex _walls
    cdef big _x, _y, _other_x, _other_y
    cdef int[::1] _parent, _parity
    cdef int _path_parity

    cdef bint closes_cycle_in(self, int first, int end) except -1
    cdef bint _closes_odd_cycle(self, int one, int other) noexcept
    cdef int _root(self, int wall) noexcept
    cdef bint _parity_of_walk(self, int one, int other, big x, big y) noexcept
    cdef bint _crosses_ray(self, int wall, bint to_above, big x, big y) noexcept
    cdef bint _meet_above(self, int one, int other, big y) noexcept
    cdef big _side(self, int wall, big x, big y) noexcept
    cdef inline big _end(self, int wall, int part) noexcept
