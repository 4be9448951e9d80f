cimport cython
from libc cimport math
from plansearch.engine.containers.buckets cimport BucketQueue
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.groups cimport Groups
from plansearch.engine.containers.vector cimport FloatVector, IntVector
from ...space cimport TrackSpace
from ...geometry.walls cimport WallIndex
from ...geometry.corners cimport Corner

cdef double INFINITY, HALF_TURN, SLACK_ROUTE
cdef int NONE, SCALE, FINISH_POINTS, WAYPOINTS_PER_CELL, SECTORS, PAIRS, MAX_PAIRS

@cython.final
cdef class Waypoints:
    cdef readonly int count, first
    cdef readonly FloatVector places
    cdef readonly int[::1] next
    cdef WallIndex _walls
    cdef int _on_finish, _columns, _rows, _radius
    cdef list _corners
    cdef Groups _by_cell
    cdef object _finish
    cdef double _cell_side, _root
    cdef IntVector _near
    cdef int[::1] _blockers
    cdef double[::1] _times, _roots, _headings
    cdef unsigned char[::1] _settled
    cdef BucketQueue _queue

    cpdef int aim(self, double x, double y, int hint) except -2
    @cython.locals(best=int)
    cdef int _best_from(self, double x, double y, int radius) except -2
    cpdef int pull(self, double x, double y, int waypoint) except -1
    cpdef bint sees(self, double x, double y, int waypoint) except -1
    cpdef double length_from(self, double x, double y, int waypoint) noexcept
    cdef inline double _time_via(self, double x, double y, int waypoint) except -1
    @cython.locals(free=int, step=int, middle=int)
    cpdef double room(self, int waypoint, int dx, int dy) except -1
    @cython.locals(ax=int, ay=int, bx=int, by=int, sector=int, wall=int)
    cdef inline bint _is_clear(self, double x, double y, double to_x, double to_y) except -1
    cdef void _place_all(self, TrackSpace space)
    cdef void _add_finish(self, TrackSpace space)
    cdef void _add_corner(self, Corner corner)
    cdef void _add_beside(self, Corner corner, double angle)
    @cython.locals(radius=int, pairs=int, at=Py_ssize_t)
    cdef void _connect(self, int x, int y)
    cdef inline int _column(self, double x) except -1
    cdef inline int _row(self, double y) except -1
    @cython.locals(cell=int, at=int)
    cdef void _list_near(self, double x, double y, int radius)
    @cython.locals(time=double)
    cdef int _best_within(self, double x, double y, int radius) except -2
    @cython.locals(waypoint=int)
    cdef void _find_routes(self, int radius)
    cdef void _settle(self, int waypoint, int radius)
    cdef void _fix_leg(self, int waypoint, double x, double y)
    cdef inline bint _is_taut(self, double from_x, double from_y, int waypoint) noexcept
    cdef inline int _offer(self, int waypoint, int after, double time) except -1
