cimport cython
from libc cimport math
from plansearch.engine.containers.vector cimport IntVector
from plansearch.engine.space cimport Evaluator
from ..space cimport FloorSpace
from ..tiles cimport TileNetwork

cdef double INFINITY
cdef int AT_GOAL, HALF_TURN

cdef class FloorEvaluator(Evaluator):
    cdef FloorSpace space
    cdef TileNetwork tiles
    cdef bint to_start
    cdef IntVector ends
    cdef int end_heading, _reversal

    @cython.locals(tile=int, heading=int, x=int, y=int, least=double, index=Py_ssize_t)
    cpdef double evaluate(self, int state, int parent, int action) except? -1
    cdef double estimate(self, int dx, int dy, int heading) except? -1

cdef class Euclidean(FloorEvaluator):
    cdef double estimate(self, int dx, int dy, int heading) except? -1

cdef class Turns(FloorEvaluator):
    cdef int[::1] _turns

    cdef double estimate(self, int dx, int dy, int heading) except? -1

cdef class WalksAndTurns(Turns):
    cdef double estimate(self, int dx, int dy, int heading) except? -1

@cython.locals(left=int, right=int, end=int, fewest=int)
cdef int _fewest_turns(int turn, int heading, int bearing, int end_heading) except -1
cdef int _bearing(int dx, int dy) noexcept
