cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.groups cimport Groups
from plansearch.engine.containers.vector cimport IntVector
from . cimport segments

ctypedef long long big

@cython.final
cdef class WallIndex:
    cdef readonly int count, cell_count
    cdef readonly int[::1] ends, offsets, members
    cdef IntVector _cells
    cdef readonly big left, bottom, right, top
    cdef big _shift, _columns, _rows

    cpdef bint crashes(self, big ax, big ay, big bx, big by) except -1
    cpdef int wall_across(self, big ax, big ay, big bx, big by) except -2
    cpdef int crashing_moves(self, big x, big y, big u, big v) except -1
    cpdef bint touches(self, int wall, big ax, big ay, big bx, big by) noexcept
    @cython.locals(ax=big, ay=big, bx=big, by=big, slack=big)
    cdef inline int _moves_into(self, int wall, big x, big y, big aim_x, big aim_y) noexcept
    @cython.locals(wall=int, length=double)
    cdef void _choose_cells(self, list ends)
    cdef void _fill_cells(self)
    cdef inline void _list_cells(self, big ax, big ay, big bx, big by, big margin)
