cimport cython
from libc cimport math
from plansearch.engine.limits cimport budget
from plansearch.engine.space cimport Evaluator, Space
from plansearch.engine.containers.vector cimport FloatVector, IntVector

cdef double INFINITY, MAX_COST

cdef class PythonSpace(Space):
    cdef object _initial_state, _successors, _is_goal
    cdef dict _ids
    cdef list _states, _edges
    cdef FloatVector _costs
    cdef int _source
    cdef Py_ssize_t _capacity

    cpdef int start(self) except -1
    cpdef bint is_goal(self, int state) except -1
    cpdef void actions(self, int state, IntVector out)
    cpdef int result(self, int state, int action) except -1
    cpdef double cost(self, int state, int action) except -1
    cpdef int size(self) except -1
    cpdef void truncate(self, int size)
    cpdef object decode(self, int state)
    @cython.final
    cdef int _intern(self, state) except -1
    @cython.final
    cdef inline void _list_edges(self, int state)
    @cython.final
    cdef inline double _checked_cost(self, tuple edge, int state) except -1
    @cython.final
    cdef list _call_successors(self, int state)
    @cython.final
    cdef tuple _edge(self, int state, int action)

cdef class PythonEvaluator(Evaluator):
    cdef object _function
    cdef Space _space
    cdef double _floor

    cpdef double evaluate(self, int state, int parent, int action) except? -1

cdef double _number(value) except? -1
