cimport cython
from plansearch.engine.containers.store cimport StateStore
from plansearch.engine.containers.vector cimport IntVector
from .lists cimport Lists

@cython.final
cdef class Layout:
    cdef readonly Py_ssize_t width
    cdef Lists fields
    cdef int[::1] shift, word
    cdef unsigned long long[::1] mask, code

@cython.final
cdef class Valuation:
    cdef readonly IntVector atoms
    cdef readonly unsigned char[::1] holds
    cdef Layout _layout
    cdef StateStore _store
    cdef unsigned long long[::1] _words
    cdef bint _is_loaded
    cdef Lists _bodies, _readers
    cdef int[::1] _heads, _strata, _missing

    cpdef void load(self, Py_ssize_t state) noexcept
    cpdef bint satisfies(self, Lists sets, int row) noexcept
    @cython.locals(layout=Layout, value=int)
    cdef void _unpack(self) noexcept
    cdef void _derive(self, int first, int end) noexcept
    cdef inline void _fire_if_ready(self, int axiom) noexcept
    cdef inline void _make_true(self, int atom) noexcept
