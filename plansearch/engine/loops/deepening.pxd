cimport cython
from plansearch.engine cimport costs
from plansearch.engine.loops.diving cimport DivingLoop
from plansearch.engine.containers.vector cimport FloatVector, IntVector

cdef double INFINITY
cdef int EXPANSIONS_PER_SAVING, DIVE_GROWTH

@cython.final
cdef class DeepeningLoop(DivingLoop):
    cdef int _table_size, _waiting, _kept
    cdef long long _sample_length, _dive_length, _sampled, _saved, _granted
    cdef IntVector _states, _parents, _edge_actions, _marks
    cdef FloatVector _costs

    cdef void _probe(self)
    cdef void _take_sample(self) noexcept
    cdef void _store_dive(self, int root)
    cdef void _mark(self, int count)
    cdef void _expand(self, int state)
    cdef inline int _push(self, int state, int parent, int action, double cost) except -1
    cdef inline int _pop(self) except -2
    cdef inline bint _admit(self, int state, int parent, int action, double cost) except -1
    cdef inline bint _is_worth_following(self, int state, int parent, int action, double g) noexcept
