cimport cython
from libc cimport math
from plansearch.engine.containers.vector cimport IntVector
from plansearch.engine.edges cimport EdgeStack
from plansearch.engine.limits cimport budget
from plansearch.engine.space cimport Evaluator, PackedSpace
from plansearch.native.packing cimport Packing, Rows
from plansearch.native.routine cimport Routine
from plansearch.user_code.adapters cimport PythonEvaluator

cdef double INFINITY, MAX_COST
cdef int NONE

cdef class NativeSpace(PackedSpace):
    cdef readonly object plain
    cdef object _form, _compile_heuristic
    cdef Routine _successors, _goal_test
    cdef Rows _scratch, _children
    cdef Packing _packing
    cdef int _costly_repackings, _count, _newest_row, _loaded, _source, _newest

    cpdef int start(self) except -1
    cpdef bint is_goal(self, int state) except -1
    cpdef void actions(self, int state, IntVector out)
    cpdef int result(self, int state, int action) except -1
    cpdef double cost(self, int state, int action) except -1
    cpdef void truncate(self, int size)
    cpdef object decode(self, int state)
    @cython.final
    cdef object _state(self, Rows rows, int row)
    @cython.final
    cdef inline Rows _load(self, int state)
    @cython.final
    cdef inline int _intern(self, Rows rows, int row) except -1
    @cython.final
    cdef inline bint _is_goal(self, Rows rows, int row) except -1
    @cython.final
    cdef inline void _list_children(self, int state)
    @cython.final
    @cython.locals(is_sound=bint, end=int, edge=int)
    cdef int _expand(self, Rows rows, int row, Rows out, int top) except -1

cdef class NativeEvaluator(Evaluator):
    cdef NativeSpace _space
    cdef Routine _routine
    cdef object _plain
    cdef double _floor

    cpdef double evaluate(self, int state, int parent, int action) except? -1
    @cython.final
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
