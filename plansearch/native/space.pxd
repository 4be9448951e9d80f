cimport cython
from plansearch.engine.containers.vector cimport IntVector
from plansearch.engine.edges cimport EdgeStack
from plansearch.engine.limits cimport budget
from plansearch.engine.space cimport Evaluator, Space
from plansearch.native.expanding cimport Expander
from plansearch.native.int_space cimport IntSpace
from plansearch.native.packing cimport Rows
from plansearch.native.routine cimport Routine
from plansearch.user_code.adapters cimport PythonEvaluator

cdef double INFINITY, MAX_COST
cdef int NONE, BACKWARDS

cdef class NativeSpace(IntSpace):
    cdef readonly object plain, routines
    cdef Expander _successors
    cdef Routine _goal_test
    cdef Rows _children
    cdef int _count, _newest_row, _source, _newest

    cpdef int start(self) except -1
    cpdef bint is_goal(self, int state) except -1
    @cython.locals(size=Py_ssize_t)
    cpdef void actions(self, int state, IntVector out)
    cpdef int result(self, int state, int action) except -1
    cpdef double cost(self, int state, int action) except? -1
    cpdef void truncate(self, int size)
    @cython.final
    cdef inline bint _is_goal(self, Rows rows, int row) except -1
    @cython.locals(test=Routine, order=int, other=double)
    cdef double _in_other_orders(self, Rows rows, int row, double answer) except? -1
    @cython.final
    cdef inline int _list_children(self, int state) except -1

cdef class BackwardSpace(Space):
    cdef NativeSpace _forward
    cdef Expander _predecessors
    cdef Rows _parents
    cdef int _count, _target

    cpdef void actions(self, int state, IntVector out)
    cpdef int result(self, int state, int action) except -1
    cpdef double cost(self, int state, int action) except? -1
    cpdef object decode(self, int state)
    @cython.final
    cdef inline void _list_parents(self, int state)

cdef class NativeEvaluator(Evaluator):
    cdef NativeSpace _space
    cdef Routine _routine
    cdef object _plain
    cdef double _floor

    cpdef double evaluate(self, int state, int parent, int action) except? -1
    @cython.final
    @cython.locals(estimate=double)
    cdef inline double _estimate(self, Rows rows, int row) except? -1

cdef class NativeEdges(EdgeStack):
    cdef NativeSpace _space
    cdef Rows _rows
    cdef NativeEvaluator _native
    cdef PythonEvaluator _python

    cdef void put(self, int edge, int state)
    cdef int expand(self, int edge, int top) except -1
    cdef double cost(self, int edge) except -1
    cdef double estimate(self, int edge) except? -1
    cdef bint is_goal(self, int edge) except -1
    cdef bint meet(self, int edge, int other) except -1
    cdef int intern(self, int edge) except -1
