cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.vector cimport ByteVector, IntVector

cdef int NOTHING, EVERYTHING, BOTTOM, PAIR, AND, OR, WITHOUT, STAYING, EITHER, TOGETHER, IMAGE, PREIMAGE
cdef int LEVEL, LOW, HIGH, FIELDS, NODE_BITS, TAG_BITS, TAG_SHIFT
cdef long long WORK_PER_CHECK

@cython.final
cdef class Diagrams:
    cdef readonly Py_ssize_t count
    cdef public long long work
    cdef long long _limit, _next_check, _step
    cdef IntVector _nodes
    cdef ByteVector _marks
    cdef int[::1] _slots, _cache
    cdef int _free

    @cython.locals(known=int, level=int)
    cpdef int either(self, int one, int other) except -1
    @cython.locals(known=int, level=int)
    cpdef int staying(self, int states) except -1
    @cython.locals(known=int, level=int)
    cpdef int together(self, int one, int other) except -1
    @cython.locals(known=int, level=int, operation=int)
    cpdef int image(self, int states, int relation, bint backward) except -1
    @cython.locals(known=int, level=int)
    cdef int _apply(self, int operation, int one, int other) except -1
    cdef inline int _flip(self, int one, int other, int level, int old) except -1
    cdef inline int _level(self, int node) noexcept
    cdef inline int _child(self, int states, int level, int value) noexcept
    cdef inline int _branch(self, int relation, int level, int old, int new) noexcept
    cdef inline int _set(self, int level, int low, int high) except -1
    cdef inline int _relation(self, int level, int stay_low, int rise, int fall, int stay_high) except -1
    @cython.locals(node=int, slot=int, place=Py_ssize_t, position=Py_ssize_t, code=cython.longlong, nodes=IntVector)
    cdef int _intern(self, int level, int low, int high) except -1
    @cython.locals(node=Py_ssize_t, place=Py_ssize_t, position=Py_ssize_t, code=cython.longlong, nodes=IntVector)
    cdef void _rebuild(self, Py_ssize_t slot_count, bint frees_unmarked)
    cdef inline bint _is(self, int node, int level, int low, int high) noexcept
    cdef Py_ssize_t _mark(self, int node, int mark) noexcept
    @cython.locals(place=Py_ssize_t)
    cdef inline int _recall(self, int operation, int one, int other) except -2
    @cython.locals(place=Py_ssize_t)
    cdef inline int _remember(self, int operation, int one, int other, int result) noexcept

@cython.locals(code=cython.longlong)
cdef long long _hash(long long first, long long second, long long third) noexcept
