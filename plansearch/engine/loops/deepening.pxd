cimport cython
from plansearch.engine cimport costs
from plansearch.engine.loops.loop cimport Loop
from plansearch.engine.containers.vector cimport FloatVector, IntVector

cdef double INFINITY

cdef class DeepeningLoop(Loop):
    cdef int _table_size
    cdef double _threshold, _next_threshold
    cdef bint _cut_off
    cdef IntVector _states, _parents, _edge_actions, _marks
    cdef FloatVector _costs

    cdef void _probe(self)
    cdef void _expand(self, int state)
    cdef void _push(self, int state, int parent, int action, double cost)
    cdef int _pop(self) except -2
    cdef bint _admit(self, int state, int parent, int action, double cost) except -1
    cdef bint _is_worth_following(self, int state, int parent, int action, double g) noexcept
