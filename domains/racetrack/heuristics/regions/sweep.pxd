cimport cython
from libc cimport math
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.vector cimport IntVector
from ...geometry.walls cimport WallIndex
from . cimport links
from .links cimport Links, Lists
from .partition cimport Regions

ctypedef long long big

cdef int UNREACHED, BARRED, PAIR_WORK, LINK_WORK

cpdef int top_speed(Regions regions)
@cython.locals(positions=cython.longlong)
cpdef long long table_size(Regions regions)
cdef int start_of(Lists lists, int number) noexcept
cdef int size_of(Lists lists, int number) noexcept
cdef int half_move(int origin, int destination) noexcept
cdef int origin_of(int half) noexcept
cdef int destination_of(int half) noexcept
cdef int speed_of(int half) noexcept
cdef bint is_within(int position, int extent) noexcept
cdef int region_of(int span) noexcept
cdef int axis_of(int span) noexcept
cdef int other_axis(int span) noexcept

@cython.final
cdef class Sweep:
    cdef readonly Regions regions
    cdef readonly int top_speed, depth
    cdef readonly big work
    cdef int[::1] _depths, _bases, _matches
    cdef WallIndex _walls
    cdef Links _links
    cdef Lists _by_span, _by_link
    cdef IntVector _layer, _next_layer
    cdef big _speed, _a, _b, _da, _db

    cpdef int depth_of(self, int span, int position, int speed) noexcept
    cdef inline int reach(self, int span, int position, int speed) except -1
    cdef inline bint can_stop(self, int axis, int position, int speed) noexcept
    cpdef bint is_finished(self) noexcept
    @cython.locals(entry=Py_ssize_t)
    cpdef void deepen(self)
    cpdef void reverse(self)
    @cython.locals(before=bint, here=bint)
    cdef inline void _reverse_row(self, int middle) noexcept
    cdef void _lay_out(self) noexcept
    cdef inline int _index(self, int span, int position) noexcept
    @cython.locals(entry=Py_ssize_t, count=Py_ssize_t)
    cdef inline int _expand(self, int span, int half) except -1
    cdef int _add_links(self, int span, int destination) except -1
    cdef inline int _pair_earlier(self, int span, int link) except -1
    cdef inline int _pair(self, int span, int link, int half) except -1
    cdef inline bint _always_crashes(self, int span, int target, int wall, int half) noexcept
    @cython.locals(woken=bint)
    cdef int _add_to_link(self, int span, int link, int half) except -1
    cdef inline bint _has_moving_partner(self, int span, int link, int half) except -1
    @cython.locals(entry=int)
    cdef inline bint _wake_partners(self, int span, int link, int half) except -1
    @cython.locals(entry=int, across=int, up=int)
    cdef int _find_partner(self, int span, int link, int half, int first, int last) except -2
    cdef inline int _pass_blocker(self, int axis, int wall, int half, int first, int entry) noexcept
    cdef inline void _load_wall(self, int axis, int wall, int half) noexcept
    @cython.locals(gap=big, climb=big, area=big, along_move=big, along_wall=big)
    cdef inline bint _crosses(self, int origin, int destination) noexcept
    cdef inline bint _is_legal(self, int region, int link, int x, int y, int to_x, int to_y) except -1
    cdef inline bint _leads_to_unreached(self, int target, int half) noexcept
    @cython.locals(change=int)
    cdef inline int _arrive(self, int target, int half) except -1
    cdef inline int _waiting(self, int number) noexcept
    cdef inline void _add_waiting(self, int number, int change) noexcept
    cdef inline void _swap(self, int one, int other) noexcept
