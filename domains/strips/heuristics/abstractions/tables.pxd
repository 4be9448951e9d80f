cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.vector cimport IntVector
from plansearch.engine.space cimport Evaluator
from ...spaces.lists cimport Lists
from ...spaces.states cimport Valuation
from .abstraction cimport Mapping

cdef double INFINITY
cdef int DEAD
cdef long long DEAD_SUM

@cython.final
cdef class Tables:
    cdef readonly list partitionings
    cdef readonly long long work
    cdef long long _lookups, _least_work
    cdef int _variable_count
    cdef list _trees
    cdef Lists _readers, _uses
    cdef int[::1] _values, _states, _summed, _distances
    cdef long long[::1] _terms, _sums, _wins

    @cython.locals(tree=Mapping, change=int, index=int, best=Py_ssize_t, number=Py_ssize_t)
    cpdef double look_up(self, IntVector values) except -1
    @cython.locals(index=int, term=cython.longlong)
    cdef inline void _mend_sums(self, Py_ssize_t slot) noexcept

cdef class TableLookup(Evaluator):
    cdef readonly IntVector values
    cdef public long long work, due
    cdef Valuation _valuation
    cdef Tables _tables
    cdef double _unit
    cdef int[::1] _variable_of, _value_of

    cpdef void load(self, int state)
    cpdef double evaluate(self, int state, int parent, int action) except? -1
