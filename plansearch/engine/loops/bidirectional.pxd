cimport cython
from plansearch.engine cimport costs
from plansearch.engine.containers.buckets cimport BucketQueue
from plansearch.engine.containers.frontier cimport Frontier
from plansearch.engine.containers.nodes cimport Nodes
from plansearch.engine.loops.best_first cimport BestFirstLoop
from plansearch.engine.loops.loop cimport Statistics

cdef double INFINITY

cdef class Priorities(Frontier):
    cdef Nodes _nodes
    cdef BucketQueue _queue
    cdef bint _is_consistent
    cdef Py_ssize_t size

    cpdef void push(self, int item, int state, double g, bint preferred)
    cpdef int pop(self) except -2
    cdef double least(self) noexcept

cdef class Side(BestFirstLoop):
    cdef Priorities priorities
    cdef Nodes opposite
    cdef int meeting

    cdef void add_root(self, int state)
    cdef int step(self) except -2
    cdef int _generate(self, int parent, int action, double cost) except -1
    @cython.locals(total=double)
    cdef void _arrive(self, int parent, int action, int state, double cost)
    cdef void _raise_bound(self, double bound) noexcept

@cython.final
cdef class BidirectionalLoop:
    cdef readonly Side forward, backward
    cdef readonly int meeting, stray_goal
    cdef readonly double bound
    cdef bint _is_consistent
    cdef double _step_cost

    @cython.locals(bound=double, state=int)
    cpdef void run(self, goals)
    cdef double _bound(self) noexcept
    cdef double _least_pruned(self) noexcept
    cdef bint _is_forward_next(self) noexcept
    cdef void _share(self, Side side, Side other) noexcept
