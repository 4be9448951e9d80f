cimport cython
from plansearch.engine.containers.vector cimport IntVector
from plansearch.engine.routes.router cimport Router
from plansearch.engine.space cimport Evaluator, PackedSpace, Space, SuccessorFilter
from plansearch.problems.graphs.arrays cimport GraphArrays

cdef class GraphSpace(PackedSpace):
    cdef readonly GraphArrays arrays
    cdef Router router
    cdef dict _kept_routers
    cdef int source
    cdef tuple targets
    cdef unsigned char[::1] _is_target

    @cython.locals(node=int)
    cpdef void set_ends(self, source, targets)
    cpdef int start(self) except -1
    cpdef bint is_goal(self, int state) except -1
    @cython.locals(edge=int)
    cpdef void actions(self, int state, IntVector out)
    cpdef int result(self, int state, int action) except -1
    cpdef double cost(self, int state, int action) except -1
    cpdef object decode(self, int state)
    @cython.final
    cdef inline int node(self, int state) noexcept
    @cython.final
    cdef int _number(self, node) except -1
    @cython.final
    cdef inline int _intern(self, int node) except -1

cdef class BackwardGraphSpace(Space):
    cdef GraphSpace _forward
    cdef GraphArrays _arrays

    @cython.locals(node=int, place=int)
    cpdef void actions(self, int state, IntVector out)
    cpdef int result(self, int state, int action) except -1
    cpdef double cost(self, int state, int action) except -1
    cpdef object decode(self, int state)

cdef class GraphRoute(Evaluator):
    cdef readonly Router router
    cdef GraphSpace _space
    cdef bint _to_start

    cpdef double evaluate(self, int state, int parent, int action) except? -1

cdef class FollowRoute(SuccessorFilter):
    cdef GraphSpace _space

    cpdef void prune(self, int state, IntVector actions)
