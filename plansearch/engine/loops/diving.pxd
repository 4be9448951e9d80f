cimport cython
from plansearch.engine cimport costs
from plansearch.engine.containers.vector cimport FloatVector, IntVector
from plansearch.engine.edges cimport EdgeStack
from plansearch.engine.loops.loop cimport Loop

cdef double INFINITY, MAX_COST
cdef int PARENT, ROOT

cdef class DivingLoop(Loop):
    cdef double _threshold, _next_threshold
    cdef bint _cut_off
    cdef EdgeStack _edges
    cdef long long _allowance
    cdef int _depth
    cdef IntVector _first, _next, _before
    cdef FloatVector _g, _lost

    @cython.locals(depth=int, edge=int, top=int, cost=double, g=double, lost=double)
    cdef void _dive(self, int root)
    @cython.final
    cdef inline void _descend(self, int edge, int before, int top, double g, double lost)
    @cython.final
    cdef inline bint _is_wanted(self, int edge, double g) except -1
    cdef bint _is_within_threshold(self, double f) noexcept
    cdef double _step_cost(self, int edge) except -1
