cimport cython
from plansearch.engine.space cimport Evaluator, PackedSpace
from plansearch.engine.containers.vector cimport IntVector
from .geometry.walls cimport WallIndex

cdef int OFFSET
cdef int[::1] COURSE_ORDER

ctypedef unsigned long long bits

cdef bits packed(bits origin_x, bits origin_y, bits u, bits v) noexcept
@cython.locals(field=int)
cdef int origin_in(bits word, int axis) noexcept
@cython.locals(high_bits=int, low_bits=int)
cdef int speed_in(bits word, int axis) noexcept

cdef class TrackSpace(PackedSpace):
    cdef readonly int start_x, start_y, start_u, start_v
    cdef readonly WallIndex walls
    cdef readonly int finish_left, finish_bottom, finish_right, finish_top

    cpdef int start(self) except -1
    cpdef bint is_goal(self, int state) except -1
    cpdef void actions(self, int state, IntVector out)
    cpdef int result(self, int state, int action) except -1
    cpdef object decode(self, int state)
    @cython.final
    cdef inline int position(self, int state, int axis) noexcept
    @cython.final
    cdef inline int speed(self, int state, int axis) noexcept
    @cython.final
    cdef inline int _intern(self, long long x, long long y, long long u, long long v) except -1

cdef class TrackEvaluator(Evaluator):
    cdef readonly TrackSpace space

    cpdef double evaluate(self, int state, int parent, int action) except? -1
    cpdef double estimate(self, int x, int y, int u, int v) except? -1
