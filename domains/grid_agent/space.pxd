cimport cython
from libc cimport math
from plansearch.engine.limits cimport budget
from plansearch.engine.space cimport Space
from plansearch.engine.containers.vector cimport IntVector
from .tiles cimport TileNetwork
from .walks cimport Walks

cdef int WALK, LEFT, RIGHT, ANY_HEADING, HALF_TURN, NONE

cdef class FloorSpace(Space):
    cdef readonly object floor
    cdef readonly TileNetwork tiles
    cdef Walks followed
    cdef dict _kept_walks
    cdef readonly tuple goal_tiles
    cdef readonly int start_tile, start_heading, goal_heading
    cdef readonly double turn_cost
    cdef unsigned char[::1] _is_goal_tile
    cdef int _first_goal, _last_goal, _block_size, _shift
    cdef IntVector _states, _ids
    cdef int[::1] _blocks

    @cython.locals(tile=int, x=int, y=int)
    cpdef void set_ends(self, floor)
    cpdef int start(self) except -1
    cpdef bint is_goal(self, int state) except -1
    cpdef void actions(self, int state, IntVector out)
    cpdef int result(self, int state, int action) except -1
    cpdef double cost(self, int state, int action) except -1
    cpdef int size(self) except -1
    @cython.locals(state=int, block=int, place=int)
    cpdef void truncate(self, int size)
    cpdef object decode(self, int state)
    @cython.final
    @cython.locals(tile=int, heading=int, eighths=int)
    cdef int action_towards(self, int state, int neighbour) noexcept
    @cython.final
    cdef inline int tile(self, int state) noexcept
    @cython.final
    cdef inline int heading(self, int state) noexcept
    @cython.final
    @cython.locals(cost=double)
    cdef object _tidy_cost(self, int state, int action)
    @cython.final
    @cython.locals(place=int)
    cdef inline int _intern(self, int tile, int heading) except -1
    @cython.final
    @cython.locals(block=int, place=int)
    cdef void _add_block(self, int tile)

cdef class BackwardFloorSpace(Space):
    cdef FloorSpace _forward
    cdef TileNetwork _tiles

    cpdef void actions(self, int state, IntVector out)
    cpdef int result(self, int state, int action) except -1
    cpdef double cost(self, int state, int action) except -1
    cpdef object decode(self, int state)
