cimport cython
from plansearch.engine.containers.vector cimport FloatVector, IntVector

cdef double INFINITY
cdef int CACHE_MASK, NONE

cdef int _run_to(int last) noexcept
cdef bint _is_run(int entry) noexcept
cdef int _last_of(int entry) noexcept

@cython.final
cdef class BucketQueue:
    cdef IntVector _heap, _ends, _links, _spare_buckets
    cdef FloatVector _keys
    cdef Py_ssize_t _spare_link
    cdef int[::1] _recent
    cdef double _age
    cdef double popped_major

    @cython.locals(slot=cython.longlong, bucket=Py_ssize_t, tail=Py_ssize_t)
    cpdef int push(self, int item, double major, double minor) except -1
    @cython.locals(bucket=Py_ssize_t, link=Py_ssize_t, following=Py_ssize_t)
    cpdef int pop(self) except -2
    cdef double first_major(self) noexcept
    cdef Py_ssize_t _first_link(self, Py_ssize_t position) noexcept
    cdef tuple _rank(self, Py_ssize_t position)
    cdef inline Py_ssize_t _new_link(self, int item) except -1
    cdef inline bint _has_key(self, Py_ssize_t bucket, double major, double minor) noexcept
    cdef Py_ssize_t _new_bucket(self, double major, double minor) except -1
    cdef inline void _remove_top(self) noexcept
    cdef inline void _sift_up(self, Py_ssize_t hole, int bucket) noexcept
    cdef inline bint _precedes(self, Py_ssize_t bucket, Py_ssize_t other) noexcept
