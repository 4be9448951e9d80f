cimport cython

cdef int BUCKETS

@cython.final
cdef class CostQueue:
    cdef readonly long long cost
    cdef int[::1] _tops, _below, _facts, _heap_facts
    cdef long long[::1] _heap_costs
    cdef Py_ssize_t _pushed, _waiting, _lowest, _heap_size

    cpdef void push(self, int fact, long long cost) noexcept
    cpdef int pop(self) noexcept
    cpdef void clear(self) noexcept
    @cython.locals(hole=Py_ssize_t, child=Py_ssize_t)
    cdef int _pop_heap(self) noexcept
    cdef inline void _sift_up(self, Py_ssize_t hole, int fact, long long cost) noexcept
