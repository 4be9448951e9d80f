cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.vector cimport IntVector
from ..relaxation.queue cimport CostQueue

cdef int MAX_COST, DEAD

@cython.final
cdef class Transitions:
    cdef readonly IntVector sources, labels, targets, goals, operators, label_of, loops

    cdef void clear(self)
    cdef void add(self, int source, int label, int target)

cdef class Mapping:
    cdef readonly long long work
    cdef int locate(self, IntVector values) noexcept

@cython.final
cdef class Abstraction:
    cdef readonly Mapping mapping
    cdef readonly int size
    cdef readonly long long pass_work, byte_count
    cdef int[::1] goals, loops, operators, label_of, starts, sources, labels

    cpdef int state_of(self, IntVector values)
    cdef void _sort(self, Transitions transitions) noexcept

@cython.final
cdef class Saturator:
    cdef readonly int[::1] costs, left
    cdef readonly IntVector distances
    cdef readonly long long work
    cdef IntVector _label_costs, _next_edge
    cdef Py_ssize_t _capacity
    cdef CostQueue _queue

    cpdef void restore(self)
    cpdef int measure(self, Abstraction abstraction, int until=*) except -1
    @cython.locals(edge=int, index=Py_ssize_t, operator=int)
    cpdef list plan(self, Abstraction abstraction, int state)
    @cython.locals(farthest=cython.longlong, distance=cython.longlong, state=int, source=int)
    cdef int _search(self, Abstraction abstraction, int until) except -1
    cpdef void level_off(self, int perimeter, int[::1] full)
    @cython.locals(shares="int[::1]")
    cpdef int[::1] saturate(self, Abstraction abstraction)
    @cython.locals(shares="int[::1]", left=cython.longlong)
    cpdef void take(self, Abstraction abstraction)
    @cython.locals(distance=cython.longlong)
    cpdef void add_distances(self, int[::1] table)
    cdef void _price_labels(self, Abstraction abstraction, int[::1] costs)

@cython.final
cdef class Demand:
    cdef long long[::1] _surplus

    cpdef void add(self, Abstraction abstraction, int[::1] shares, long long times)
    @cython.locals(total=cython.longlong, wanted=cython.longlong, free=cython.longlong)
    cpdef long long stolen(self, Abstraction abstraction, int[::1] shares)
