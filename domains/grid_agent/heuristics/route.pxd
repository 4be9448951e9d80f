from plansearch.engine.containers.vector cimport IntVector
from plansearch.engine.space cimport SuccessorFilter
from ..space cimport FloorSpace
from ..walks cimport Walks
from .open_floor cimport Turns

cdef class Route(Turns):
    cdef readonly Walks walks
    cdef bint _turns_cost, _counts_turns

    cpdef double evaluate(self, int state, int parent, int action) except? -1

cdef class FollowRoute(SuccessorFilter):
    cdef FloorSpace _space

    cpdef void prune(self, int state, IntVector actions)
