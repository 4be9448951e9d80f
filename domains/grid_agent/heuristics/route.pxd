cimport cython
from libc cimport math
from plansearch.engine.containers.buckets cimport BucketQueue
from plansearch.engine.limits cimport budget
from .open_floor cimport WalksAndTurns

cdef double INFINITY

cdef class Route(WalksAndTurns):
    cdef double[::1] _costs
    cdef unsigned char[::1] _settled
    cdef BucketQueue _queue

    cpdef double evaluate(self, int state, int parent, int action) except? -1
    @cython.final
    cdef inline void _settle(self, int tile)
    @cython.final
    cdef inline void _lower(self, int tile, double cost)
