cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.vector cimport WordVector

ctypedef unsigned long long word

cdef word ALL_BITS, MULTIPLIER

@cython.final
cdef class StateStore:
    cdef readonly Py_ssize_t width, size
    cdef readonly word[::1] key
    cdef readonly WordVector words
    cdef unsigned int[::1] _slots
    cdef bint _is_direct
    cdef long long _direct_slots
    cdef word _mask, _near_mask, _step

    cpdef void load(self, Py_ssize_t state) noexcept
    @cython.locals(code=word, position=word, tag=word, slot=word)
    cpdef int intern(self) except -1
    @cython.locals(position=word)
    cpdef void truncate(self, Py_ssize_t size)
    cdef int _add(self, word position, word tag) except -1
    @cython.locals(code=word, position=word)
    cdef void _rebuild(self, long long slots)
    cdef inline bint _is_key(self, Py_ssize_t state) noexcept
    @cython.locals(code=word)
    cdef inline word _code(self, Py_ssize_t state) noexcept
    cdef inline word _mix(self, word code, word bits) noexcept
