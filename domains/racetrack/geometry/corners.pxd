cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.store cimport StateStore
from plansearch.engine.containers.vector cimport IntVector
from .walls cimport WallIndex

ctypedef long long big

cdef int X, Y, FIRST_X, FIRST_Y, LAST_X, LAST_Y, FIELDS

cdef bint is_inner(WallIndex walls, int end) noexcept
@cython.locals(end=int)
cdef bint any_inner_end(WallIndex walls) noexcept

@cython.final
cdef class Corners:
    cdef readonly int count
    cdef IntVector _fields, _is_flat
    cdef StateStore _numbers

    cdef void _gather(self, WallIndex walls)
    cpdef int position(self, int corner, int axis) noexcept
    cpdef int first(self, int corner, int axis) noexcept
    cpdef int last(self, int corner, int axis) noexcept
    @cython.locals(ahead=bint)
    cpdef bint covers(self, int corner, big dx, big dy) noexcept
    cdef void _add_wall(self, big x, big y, int dx, int dy)
    cdef inline big _turn(self, int point, int field, big dx, big dy) noexcept
    cdef inline void _set(self, int point, int field, int x, int y) noexcept
