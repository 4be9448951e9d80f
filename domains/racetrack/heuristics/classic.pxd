cimport cython
from libc cimport math
from plansearch.engine.containers.buckets cimport BucketQueue
from plansearch.engine.limits cimport budget
from ..space cimport TrackEvaluator, TrackSpace

cdef double INFINITY, DIAGONAL

cdef double brake(double speed) noexcept
@cython.locals(from_rest=int)
cpdef int moves_to_stop_within(int low, int high, int position, int velocity) noexcept

cdef class MoveCount(TrackEvaluator):
    cpdef double estimate(self, int x, int y, int u, int v) except? -1

cdef class Distance(TrackEvaluator):
    cpdef double estimate(self, int x, int y, int u, int v) except? -1

cdef class StoppingDistance(Distance):
    cpdef double estimate(self, int x, int y, int u, int v) except? -1

cdef class WallDistance(TrackEvaluator):
    cdef int _left, _bottom, _columns, _rows, _blocker
    cdef double[::1] _distances
    cdef BucketQueue _queue
    cdef object _finish

    cpdef double estimate(self, int x, int y, int u, int v) except? -1
    @cython.final
    cdef inline int _point(self, int x, int y) noexcept
    cdef void _run_straight_to_finish(self)
    @cython.final
    @cython.locals(space=TrackSpace, sign=int, offset=int)
    cdef inline double _nearest_visible_finish(self, int x, int y) except -1
    @cython.final
    cdef inline bint _hides_finish(self, int x, int y) noexcept
    @cython.final
    cdef inline bint _sees(self, int x, int y, int to_x, int to_y) except -1
    @cython.locals(settled="unsigned char[::1]")
    cdef void _spread(self)
    @cython.final
    cdef inline void _step_from(self, int point)
    @cython.final
    cdef inline void _lower(self, int point, double distance)
