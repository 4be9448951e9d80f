cimport cython
from plansearch.engine.limits cimport budget
from .walls cimport WallIndex

ctypedef long long big

@cython.final
cdef class Corner:
    cdef big x, y, first_x, first_y, last_x, last_y
    cdef readonly bint juts

    cdef bint is_dot(self) noexcept
    cdef bint covers(self, big dx, big dy) noexcept
    cdef void add_wall(self, big dx, big dy) noexcept

@cython.locals(corner=Corner)
cpdef list corners_of(WallIndex walls)
