cimport cython
from plansearch.engine.limits cimport budget
from ...spaces.lists cimport Lists
from ...spaces.progression cimport ProgressionSpace
from ...spaces.states cimport Valuation

cdef class RelaxedTask:
    cdef readonly int operator_count, rule_count, fact_count, source_count
    cdef readonly Lists needs, gives, readers, givers
    cdef readonly int[::1] owner, fact_of, sources
    cdef readonly long long[::1] costs
    cdef readonly double unit
    cdef readonly bint repeats
    cdef int[::1] _negations

    @cython.locals(valuation=Valuation, count=int)
    cpdef void load_state(self, ProgressionSpace space, int state)
    cdef double fewest(self, int step) noexcept
    cdef double expected(self, int step) noexcept
    cdef double least_cost(self, int fact) noexcept
    cdef double rounded(self, double estimate) noexcept
    @cython.locals(literal=int)
    cdef list _facts(self, tuple literals)
    @cython.locals(atom=int)
    cdef list _given(self, tuple adds, tuple deletes)
