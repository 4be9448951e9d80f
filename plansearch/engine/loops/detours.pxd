cimport cython
from plansearch.engine cimport costs
from plansearch.engine.containers.buckets cimport BucketQueue
from plansearch.engine.containers.graph cimport Graph
from plansearch.engine.containers.nodes cimport Nodes
from plansearch.engine.limits cimport budget

cdef double INFINITY

@cython.final
cdef class Detours:
    cdef readonly double least_cost
    cdef Graph _graph
    cdef Nodes _to_goal
    cdef int _start
    cdef long long _stamp
    cdef long long[::1] _seen, _settled
    cdef int[::1] _via
    cdef double[::1] _extras

    @cython.locals(edge=int, child=int, extra=double, known=double)
    cpdef tuple best(self, list prefix, frozenset barred)
    @cython.locals(edge=int, taken=int, least=double, steps=Py_ssize_t, is_free=bint)
    cpdef list branches(self, list path, Py_ssize_t shared, frozenset barred)
    cdef int _follow(self, list path, Py_ssize_t steps) except -1
    cdef int _take(self, int edge) noexcept
    cdef double _extra(self, int edge) noexcept
    cdef list _edges_between(self, int spur, int state)
