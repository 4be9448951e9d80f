from plansearch.engine.routes.router cimport Router
from .open_floor cimport Turns

cdef class Route(Turns):
    cdef readonly Router router
    cdef bint _counts_turns

    cpdef double evaluate(self, int state, int parent, int action) except? -1
