cimport cython
from plansearch.engine.containers.vector cimport IntVector
from ...geometry.walls cimport WallIndex
from .partition cimport Regions

cdef int NONE, OPEN, PAIRED, FIRST_CAPACITY, MAX_ITEMS

@cython.final
cdef class Lists:
    cdef readonly IntVector store, fields

    cdef inline int append(self, int number, int item) except -1
    cdef void clear(self) noexcept
    cdef int _move(self, int number, int capacity) except -1

@cython.final
cdef class Links:
    cdef readonly Regions regions
    cdef readonly Lists of_span
    cdef readonly IntVector targets, blockers
    cdef Lists _known
    cdef int[::1] _known_to
    cdef readonly int[::1] low, high

    cdef int extend(self, int span, int position) except -1
    cdef void unpair(self) noexcept
    @cython.locals(walls=WallIndex)
    cdef bint is_blocked(self, int link, int x, int y, int to_x, int to_y) except -1
    @cython.locals(step=int, other_step=int)
    cdef int _scan_strip(self, int span, int first, int last) except -1
    cdef int _link(self, int region, int target) except -1
    @cython.locals(rectangles=bint, corner=int, wall=int)
    cdef int _wall_between(self, int region, int target) except -3
    cdef bint _separates(self, int wall, int region, int target) noexcept
    cdef inline int _box_corner(self, int region, int bits, int axis) noexcept
