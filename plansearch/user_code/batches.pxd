cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.space cimport Evaluator, Space
from plansearch.user_code.adapters cimport checked_estimate

cdef class BatchEvaluator(Evaluator):
    cdef object _function
    cdef Space _space
    cdef double _floor
    cdef dict _estimates

    cpdef double evaluate(self, int state, int parent, int action) except? -1
