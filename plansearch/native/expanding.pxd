cimport cython
from libc cimport math
from plansearch.engine.containers.vector cimport FloatVector, IntVector
from plansearch.engine.space cimport Dominance
from plansearch.native.int_space cimport IntSpace
from plansearch.native.packing cimport Rows
from plansearch.native.routine cimport Routine

ctypedef unsigned long long word_t

cdef double INFINITY, TOLERANCE
cdef int BACKWARDS
cdef word_t ALL_BITS, MULTIPLIER

cdef int write(Routine routine, int order, Rows rows, int row, IntSpace space, Rows out, int top) except -2

@cython.final
cdef class Expander:
    cdef Routine _routine
    cdef object _name, _in_python
    cdef bint _has_rewards
    cdef long long _calls, _next_audit

    @cython.locals(is_sound=bint, end=int, other_end=int, edge=int, order=int)
    cdef int expand(self, IntSpace space, Rows rows, int row, Rows out, int top) except -1
    @cython.locals(costs=FloatVector, edge=int)
    cdef void _audit(self, IntSpace space, state, Rows out, int top, int end)
    @cython.locals(costs=FloatVector)
    cdef int _take_over(self, IntSpace space, state, Rows out, int top) except -1

@cython.locals(hashes=word_t, code=word_t, word=word_t, row=int, index=Py_ssize_t, balance=double, total=double, weighted=double)
cdef bint _are_same(Rows rows, int top, int middle, int end) noexcept

cdef class NativeDominance(Dominance):
    cdef Routine _routine
    cdef object _function
    cdef IntSpace _space, _keys
    cdef Rows _out
    cdef IntVector _lengths

    @cython.locals(count=int, group=int, index=int, first=Py_ssize_t)
    cpdef int group(self, int state, FloatVector amounts) except -1
