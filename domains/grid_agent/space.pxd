cimport cython
from plansearch.engine.space cimport Evaluator, PackedSpace
from plansearch.engine.containers.vector cimport IntVector

cdef int WALK, LEFT, RIGHT
cdef double DIAGONAL

cdef class FloorSpace(PackedSpace):
    cdef readonly object floor
    cdef readonly int turn, goal_x, goal_y, goal_heading, stride
    cdef readonly double turn_cost
    cdef unsigned char[::1] tiles
    cdef int[::1] steps

    cpdef bint is_goal(self, int state) except -1
    cpdef void actions(self, int state, IntVector out)
    cpdef int result(self, int state, int action) except -1
    cpdef double cost(self, int state, int action) except -1
    cpdef object decode(self, int state)
    @cython.final
    cdef inline bint can_walk(self, int tile, int heading) noexcept
    @cython.final
    cdef inline double entry_cost(self, int tile, int heading) noexcept
    @cython.final
    cdef inline int tile(self, int state) noexcept
    @cython.final
    cdef inline int heading(self, int state) noexcept
    @cython.final
    cdef inline int x(self, int state) noexcept
    @cython.final
    cdef inline int y(self, int state) noexcept
    @cython.final
    cdef inline int tile_at(self, int x, int y) noexcept
    @cython.final
    cdef inline bint _is_free(self, int tile, int heading) noexcept
    @cython.final
    cdef inline int _intern(self, int tile, int heading) except -1

cdef class FloorEvaluator(Evaluator):
    cdef readonly FloorSpace space

    cpdef double evaluate(self, int state, int parent, int action) except? -1
    cpdef double estimate(self, int dx, int dy, int heading) except? -1
