cimport cython
from plansearch.engine cimport costs
from plansearch.engine.containers.buckets cimport BucketQueue
from plansearch.engine.containers.groups cimport Groups
from plansearch.engine.containers.nodes cimport Nodes
from plansearch.engine.containers.vector cimport FloatVector, IntVector
from plansearch.engine.limits cimport budget
from plansearch.engine.space cimport Space

cdef double INFINITY, MAX_COST
cdef long long MAX_EDGES

@cython.final
cdef class Graph:
    cdef readonly Space space
    cdef readonly IntVector first, end, source, target, action
    cdef readonly FloatVector cost
    cdef readonly bint has_priced_out
    cdef IntVector _latest_into
    cdef bint _distinct

    cpdef void expand(self, int state, IntVector actions)
    cpdef bint has_edges(self, int state) noexcept
    @cython.locals(goal=int, place=int, edge=int, source=int, g=double)
    cpdef Nodes towards(self, goals)
    @cython.locals(mirror=Graph)
    cpdef Nodes away_from(self, int start)
    @cython.locals(is_reached="int[::1]", state=int, place=int, edge=int, source=int)
    cpdef list cheapest_into(self, goals, Nodes nodes)
    cdef void _cover(self, int state)
    cdef bint _merges(self, int first, int state, int action, int child, double cost) except -1
