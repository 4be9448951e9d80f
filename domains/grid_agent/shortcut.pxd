cimport cython
from plansearch.engine.containers.vector cimport FloatVector, IntVector
from plansearch.engine.routes.network cimport Neighbours
from plansearch.engine.routes.sweep cimport Sweep
from .corners cimport CornerNetwork
from .tiles cimport TileNetwork

cdef double INFINITY
cdef int NORTH, NORTHEAST, EAST, SOUTHEAST, SOUTH, SOUTHWEST, WEST, NORTHWEST

@cython.final
cdef class Shortcut:
    cdef readonly Sweep sweep
    cdef TileNetwork _tiles
    cdef CornerNetwork _corners
    cdef Neighbours _seen
    cdef object _savings
    cdef IntVector _route
    cdef FloatVector _costs
    cdef int[::1] _steps

    cpdef void forget(self) noexcept
    cpdef void find(self, int start, int goal)
    cpdef bint holds(self, int tile) noexcept
    cpdef double cost(self, int tile) noexcept
    cpdef int next_tile(self, int tile) noexcept
    cdef void _begin(self, int start)
    @cython.locals(corners=CornerNetwork, sweep=Sweep, seen=Neighbours, count=int, edge=int, node=int)
    cdef bint _go_by_corners(self, int start, int goal) except -1
    @cython.locals(tiles=TileNetwork, tile=int, dx=int, dy=int, diagonals=int, slant=int)
    cdef bint _walk_to(self, int goal) except -1
    @cython.locals(tile=int, _=int)
    cdef bint _walk(self, int heading, int walks) except -1
    @cython.locals(tiles=TileNetwork, route=IntVector, straights=int, diagonals=int, step=int)
    @cython.locals(straight=double, diagonal=double)
    cdef void _add_up(self)
