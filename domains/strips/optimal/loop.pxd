from plansearch.engine.loops.best_first cimport TwoStageLoop
from plansearch.engine.loops.loop cimport Loop
from plansearch.engine.space cimport Evaluator, Space

cdef double LEAST_MATCHED, MEMORY

cdef class OnlineLoop(TwoStageLoop):
    cdef readonly int latest
    cdef readonly double bound
    cdef bint _is_lazy
    cdef Py_ssize_t _outdated

    cdef void _evaluate(self, int state, int parent, int action)
    cdef int _select(self) except -2

cdef class Screened(Evaluator):
    cdef public Evaluator cheap
    cdef Evaluator _expensive
    cdef Space _space
    cdef double _matched

    cpdef bint is_screening(self) noexcept
    cpdef double evaluate(self, int state, int parent, int action) except? -1
    cpdef double bound(self, int parent, int action) except? -1
