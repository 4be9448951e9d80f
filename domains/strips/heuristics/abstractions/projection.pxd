cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.store cimport StateStore
from plansearch.engine.containers.vector cimport ByteVector, IntVector
from ...spaces.lists cimport Lists
from ...spaces.pairs cimport Pairs
from .abstraction cimport Abstraction, Mapping, Transitions

ctypedef unsigned long long word

cdef class Ranking(Mapping):
    cdef readonly dict weights
    cdef int[::1] _pattern, _weights

    @cython.locals(state=int)
    cdef int locate(self, IntVector values) noexcept

@cython.final
cdef class Projector:
    cdef readonly long long work
    cdef int[::1] _sizes, _first_fact, _literals, _goal, _pattern, _weights, _values
    cdef Pairs _pairs
    cdef Lists _changes, _reads
    cdef word[::1] _signatures
    cdef StateStore _labels
    cdef Transitions _transitions
    cdef ByteVector _is_possible
    cdef IntVector _offsets
    cdef int _length

    @cython.locals(size=cython.longlong, variable=int)
    cpdef Abstraction project(self, pattern, long long max_transitions)
    cdef void _classify(self, int place, int state, bint is_possible, bint is_goal)
    cdef inline bint _fits(self, int place) noexcept
    cdef inline int _literal(self, int place) noexcept
    @cython.locals(weight=word, base=word, move=word, index=int)
    cdef void _find_labels(self)
    @cython.locals(signature=word, base=word, before=int, after=int, source=int, target=int, start=int, end=int, loops=bint, index=int)
    cdef void _add_transitions(self, int label)
    @cython.locals(index=int, count=int)
    cdef void _multiply_out(self, int size, int source_weight, int target_weight)
