cimport cython
from plansearch.engine.limits cimport budget
from . cimport segments
from .walls cimport WallIndex

ctypedef long long big

@cython.locals(forest=ParityForest, fewest=big)
cpdef bint encloses(WallIndex walls, big x, big y) except -1

@cython.final
cdef class ParityForest:
    cdef WallIndex _walls
    cdef big _x, _y
    cdef int[::1] _parent, _parity
    cdef int _path_parity

    cdef bint joins_round_point(self, int first, int end) except -1
    cdef bint _closes_odd_cycle(self, int one, int other) noexcept
    cdef int _root(self, int wall) noexcept
    cdef bint _crosses_ray(self, int wall, bint to_above) noexcept
    cdef bint _meet_above(self, int one, int other) noexcept
    cdef big _side(self, int wall, big x, big y) noexcept
    cdef inline big _end(self, int wall, int part) noexcept
