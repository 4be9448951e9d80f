cimport cython
from libc cimport math
from plansearch.engine cimport costs
from plansearch.engine.containers.buckets cimport BucketQueue
from plansearch.engine.containers.vector cimport IntVector
from plansearch.engine.limits cimport budget
from plansearch.engine.routes.landmarks cimport Landmarks
from plansearch.engine.routes.network cimport Network

cdef double INFINITY, BUCKET, TINY, MARGIN

@cython.final
cdef class Sweep:
    cdef readonly Network network
    cdef readonly Landmarks landmarks
    cdef readonly double[::1] costs
    cdef readonly IntVector reached
    cdef double[::1] _errors
    cdef unsigned char[::1] _is_waiting
    cdef BucketQueue _queue
    cdef double _scale, _bucket, _passed
    cdef Py_ssize_t _expanded
    cdef int _target
    cdef bint _backward

    cpdef void begin(self, sources, int target, bint backward)
    cpdef double cost(self, int node) except -1
    cpdef void finish(self)
    cpdef bint is_finished(self) noexcept
    cdef inline void _step(self)
    @cython.locals(edge=int, end=int, cost=double, total=double, error=double)
    cdef inline void _expand(self, int node)
    cdef inline void _lower(self, int node, double cost, double error)
    cdef inline double _bound(self, int node) noexcept
