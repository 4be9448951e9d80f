cimport cython
from plansearch.engine.routes.router cimport Router
from .shortcut cimport Shortcut

@cython.final
cdef class Walks:
    cdef readonly Router router
    cdef readonly Shortcut shortcut

    cpdef void aim(self, tuple ends, int other_end)
    cpdef double cost(self, int tile) except -1
    cpdef int next_tile(self, int tile) except -2
