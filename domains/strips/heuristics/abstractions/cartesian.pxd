cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.vector cimport ByteVector, IntVector, WordVector
from ...spaces.lists cimport Lists
from .abstraction cimport Abstraction, Mapping, Transitions

ctypedef unsigned long long word

cdef word FAR
cdef long long STEPS, MAX_BYTES

cdef class Hierarchy(Mapping):
    cdef int[::1] _nodes

    cdef int locate(self, IntVector values) noexcept

@cython.final
cdef class Refinery:
    cdef readonly long long work
    cdef int[::1] _sizes, _first_fact, _values, _goals
    cdef unsigned char[::1] _is_wanted
    cdef long long[::1] _weights
    cdef Py_ssize_t _fact_count
    cdef dict _goal
    cdef Lists _needs, _gives, _changers
    cdef Transitions _edges
    cdef list _incoming, _outgoing
    cdef ByteVector _allowed, _is_dirty
    cdef WordVector _distances
    cdef IntVector _next_edge, _nodes, _parent_node

    cpdef Abstraction abstract(self, IntVector start, goals, int[::1] costs, long long work)
    cdef bint _has_room(self) except -1
    cdef void _add_state(self, word distance, int parent_node)
    @cython.locals(label_of="int[::1]")
    cdef Abstraction _finish(self)
    cdef inline bint _allows(self, int state, int variable, int value) noexcept
    cdef bint _is_goal(self, int state) noexcept
    @cython.locals(index=int, state=int)
    cdef bint _mend_a_flaw(self, IntVector start) except -1
    @cython.locals(index=int, chosen=int)
    cdef bint _split_for(self, int state, int[::1] facts, int first, int end) except -1
    @cython.locals(new=int, loser=int)
    cdef void _split(self, int old, int variable)
    @cython.locals(node=int, place=int)
    cdef int _node_for(self, int state, int variable) except -1
    @cython.locals(edges=IntVector, moved=IntVector, ends=IntVector, source=int, target=int)
    cdef void _rewire(self, int old, int new, int variable, list lists, bint is_incoming)
    @cython.locals(source=int, target=int)
    cdef void _link_halves(self, int old, int new, int variable)
    @cython.locals(index=int)
    cdef inline bint _allows_all(self, int state, Lists facts, int row) noexcept
    cdef bint _leads(self, int source, int operator, int target, int variable) noexcept
    @cython.locals(outgoing=IntVector, incoming=IntVector)
    cdef void _link(self, int source, int operator, int target)
    @cython.locals(incoming=IntVector, distance=word, through=word, state=int, source=int)
    cdef void _mend_distances(self, int old, int new)
    @cython.locals(outgoing=IntVector, least=word, distance=word)
    cdef word _choose_edge(self, int state) except? 0

@cython.locals(index=int)
cdef int _value_in(Lists facts, int row, int variable) noexcept
