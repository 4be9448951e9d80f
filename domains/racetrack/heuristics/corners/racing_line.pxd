cimport cython
from libc cimport math
from plansearch.engine.containers.vector cimport IntVector
from ..classic cimport MoveCount
from .waypoints cimport Waypoints

cdef int NONE, LOOKAHEAD
cdef double LOST, SLACK, SPEEDING, CRASHING, SKIDDING, RECKLESS, UNSAFE

cdef int heading(double along, double across) noexcept
cdef int braking(int velocity, int moves) noexcept

@cython.final
cdef class Axis:
    cdef readonly double position, velocity, clock, arrival
    cdef readonly int sign
    cdef double _real_position, _real_velocity
    cdef bint _has_turned

    cpdef void start(self, int position, int velocity) noexcept
    cpdef void set_direction(self, int sign) noexcept
    cpdef double least_speed(self, double line) noexcept
    cpdef double earliness(self, double line, double time) noexcept
    cpdef void place(self, double position, double velocity, double clock) noexcept
    cpdef double race_to(self, double line, double limit) noexcept
    cpdef void wait_for(self, double line, double time, double limit, double room) noexcept
    cpdef double stop_within(self, double low, double high) noexcept

cdef class RacingLine(MoveCount):
    cdef readonly Waypoints waypoints
    cdef IntVector _targets, _pending
    cdef Axis _across, _up
    cdef double[::1] _limits, _rooms, _times_left
    cdef double _dx, _dy, _penalty
    cdef bint _cautious
    cdef int[::1] _aims

    cpdef double evaluate(self, int state, int parent, int action) except? -1
    @cython.final
    @cython.locals(passed=int)
    cdef inline double _drive(self, int x, int y, int u, int v, int waypoint) except? -1
    @cython.final
    cdef inline bint _can_brake(self, int x, int y, int u, int v) except -1
    @cython.final
    cdef inline double _danger(self, int x, int y, int u, int v) except -1
    cdef bint _is_safe(self, int x, int y, int u, int v) except -1
    @cython.final
    cdef inline int _aim(self, int x, int y, int hint) except -2
    cdef void _time_route(self, int x, int y)
    @cython.final
    cdef inline int _start(self, int x, int y, int u, int v, int waypoint) except -1
    @cython.final
    cdef inline double _stop(self) noexcept
    @cython.final
    @cython.locals(turn=int)
    cdef inline double _pass(self, int waypoint) noexcept
    @cython.final
    cdef inline double _pass_gate(self, int waypoint, int turn) noexcept
    @cython.final
    cdef inline double _lead(self, int waypoint, int axis, Axis leader, Axis follower) noexcept
    @cython.final
    @cython.locals(sign=int, axis=int)
    cdef inline int _prepare(self, int waypoint) except -1
    cdef double _limit(self, int waypoint, int axis, int sign) except -1
    cdef bint _follows(self, int waypoint, int axis) noexcept
    @cython.final
    cdef inline double _place(self, int waypoint, int axis) noexcept
    @cython.final
    cdef inline double _leg(self, int waypoint, int axis) noexcept
    @cython.final
    cdef inline int _slot(self, int waypoint, int axis, int sign) noexcept
