cimport cython
from libc cimport math
from plansearch.engine.containers.groups cimport Groups
from plansearch.engine.containers.vector cimport FloatVector, IntVector
from plansearch.engine.limits cimport budget
from plansearch.engine.routes.network cimport Neighbours, Network
from plansearch.problems.graphs.edges cimport Edges, as_cost

cdef double INFINITY, DEAREST, MAX_WHOLE_COST

cdef class GraphArrays(Network):
    cdef list nodes, weights
    cdef dict numbers
    cdef IntVector tails, heads
    cdef FloatVector edge_costs
    cdef int[::1] first_out, first_in, edges_in

    @cython.locals(first=int, count=int, index=int, edge=int)
    cdef int list_edges(self, int node, bint backward, Neighbours out) noexcept
    cdef bint _has_whole_costs(self) except -1
    @cython.locals(tail=int, cost=double)
    cdef void _copy_edges(self, Edges edges)
