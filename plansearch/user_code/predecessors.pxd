cimport cython
from plansearch.engine.containers.vector cimport FloatVector, IntVector
from plansearch.engine.space cimport Space
from plansearch.user_code.adapters cimport PythonSpace

cdef double INFINITY, MAX_COST

cdef class PredecessorSpace(Space):
    cdef Space _forward
    cdef object _encode
    cdef PythonSpace _border
    cdef list _edges
    cdef FloatVector _costs
    cdef int _target

    cpdef void actions(self, int state, IntVector out)
    cpdef int result(self, int state, int action) except -1
    cpdef double cost(self, int state, int action) except -1
    cpdef object decode(self, int state)
    @cython.final
    cdef inline void _list_edges(self, int state)
