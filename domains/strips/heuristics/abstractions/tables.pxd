cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.vector cimport IntVector
from plansearch.engine.space cimport Evaluator
from ...spaces.states cimport Valuation
from .abstraction cimport Mapping

cdef double INFINITY
cdef int DEAD

@cython.final
cdef class Partitioning:
    cdef readonly list mappings
    cdef int[::1] slots, offsets, distances
    cdef long long lookups, wins

    @cython.locals(total=cython.longlong)
    cdef inline double total(self, IntVector states) noexcept

@cython.final
cdef class Tables:
    cdef readonly list partitionings
    cdef readonly long long lookup_work
    cdef list _mappings
    cdef IntVector _states

    @cython.locals(mapping=Mapping)
    cpdef list locate(self, list mappings, IntVector values)
    @cython.locals(mapping=Mapping, partitioning=Partitioning, best=Partitioning)
    cpdef double look_up(self, IntVector values) except -1
    @cython.locals(partitioning=Partitioning)
    cpdef void add(self, Partitioning new)

cdef class TableLookup(Evaluator):
    cdef readonly IntVector values
    cdef public long long work, due
    cdef Valuation _valuation
    cdef Tables _tables
    cdef double _unit
    cdef int[::1] _variable_of, _value_of

    cpdef void load(self, int state)
    cpdef double evaluate(self, int state, int parent, int action) except? -1
