cimport cython
from plansearch.engine cimport costs
from plansearch.engine.containers.buckets cimport BucketQueue
from plansearch.engine.containers.nodes cimport Nodes
from plansearch.engine.containers.vector cimport IntVector

cdef class Frontier:
    cpdef void push(self, int item, int state, double g, bint preferred)
    cpdef int pop(self) except -2

cdef class Ranked(Frontier):
    cdef Nodes _nodes
    cdef BucketQueue _queue
    cdef double _g_weight, _h_weight
    cdef int _key, _tie

    cpdef void push(self, int item, int state, double g, bint preferred)
    cpdef int pop(self) except -2
    cdef double last_rank(self) noexcept

cdef class Stack(Frontier):
    cdef IntVector _items

    cpdef void push(self, int item, int state, double g, bint preferred)
    cpdef int pop(self) except -2

cdef class Beam(Frontier):
    cdef Nodes _nodes
    cdef Frontier _next_layer
    cdef BucketQueue _layer
    cdef long long _width
    cdef bint _lossless
    cdef object _on_drop

    cpdef void push(self, int item, int state, double g, bint preferred)
    cpdef int pop(self) except -2
    cdef void _descend(self)

cdef class Alternation(Frontier):
    cdef Nodes _nodes
    cdef list _frontiers
    cdef Py_ssize_t _first_preferred
    cdef long long _boost, _max_credit
    cdef long long[::1] _turns, _waiting
    cdef double[::1] _lowest

    @cython.locals(frontier=Frontier)
    cpdef void push(self, int item, int state, double g, bint preferred)
    @cython.locals(frontier=Frontier)
    cpdef int pop(self) except -2
    @cython.final
    cdef inline bint _is_progress(self, int state) noexcept
