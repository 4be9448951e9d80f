cimport cython
from libc cimport math
from plansearch.engine.containers.vector cimport IntVector
from plansearch.engine.routes.landmarks cimport Landmarks
from plansearch.engine.routes.network cimport Network
from plansearch.engine.routes.sweep cimport Sweep

cdef double INFINITY
cdef int MIXED

@cython.final
cdef class Router:
    cdef readonly Sweep sweep
    cdef Network _network
    cdef bint _backward
    cdef int _max_landmarks, _component, _last_component
    cdef double _credit
    cdef object _ends
    cdef IntVector _components

    cpdef void aim(self, ends, int other_end)
    cpdef double cost(self, int node) except -1
    cpdef int next_node(self, int node) except -2
    @cython.locals(node=int)
    cdef int _shared_component(self, nodes) except -2
    cdef void _note_component(self)
    @cython.locals(landmarks=Landmarks, size=int)
    cdef void _buy_landmark(self)
