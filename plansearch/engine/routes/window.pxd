cimport cython
from plansearch.engine.containers.buckets cimport BucketQueue
from plansearch.engine.containers.vector cimport IntVector

cdef int WIDTH, NONE

@cython.final
cdef class WindowQueue:
    cdef int[::1] _firsts
    cdef IntVector _links
    cdef BucketQueue _beyond
    cdef double _base
    cdef int _cursor, _last, _spare

    @cython.locals(slot=int)
    cpdef void clear(self)
    cpdef double key(self) noexcept
    @cython.locals(slot=int, link=int)
    cpdef void push(self, int item, double key)
    cpdef int pop(self) except -2
    cdef bint _move_window(self) except -1
