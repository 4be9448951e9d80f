cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.vector cimport IntVector
from ...geometry.walls cimport WallIndex
from ...geometry.corners cimport Corner

cdef int NONE, ON_WALL, WALL_FOLLOWS, CUT_FOLLOWS

@cython.final
cdef class Regions:
    cdef readonly WallIndex walls
    cdef readonly int columns, rows, count
    cdef readonly IntVector low, high
    cdef unsigned char[::1] _marks
    cdef readonly int[::1] owners
    cdef IntVector _sizes, _seeds

    cpdef int at(self, int x, int y) noexcept
    cpdef bint contains(self, int x, int y) noexcept
    cpdef int extent(self, int span) noexcept
    cpdef int longest_extent(self) noexcept
    cpdef bint is_rectangle(self, int region) noexcept
    @cython.locals(sign=int, corner=Corner)
    cdef void _mark(self, list corners)
    @cython.locals(mark=int)
    cdef int _mark_wall(self, int axis, int along, int across, int to_along, int to_across) except -1
    cdef void _cut(self, int axis, int along, int across, int sign) noexcept
    cdef inline int _point(self, int axis, int along, int across) noexcept
    cdef void _fill(self)
    cdef void _add_region(self, int x, int y)
    cdef int _fill_run(self, int seed) except -1
    @cython.locals(in_run=bint, joins=bint)
    cdef inline int _seed_beside(self, int first, int last, int offset) except -1
    cdef inline void _widen(self, int span, int low, int high) noexcept
    cdef inline bint _is_open(self, int point, int axis) noexcept
    cdef inline bint _is_vacant(self, int point) noexcept
