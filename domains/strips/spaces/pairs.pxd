cimport cython
from plansearch.engine.limits cimport budget
from .lists cimport Lists

ctypedef unsigned long long bits

cdef bits ALL_BITS, DE_BRUIJN

@cython.final
cdef class Pairs:
    cdef readonly Py_ssize_t size, width
    cdef bits[::1] rows, _beside
    cdef Pairs _limit
    cdef long long _clock
    cdef long long[::1] _changed
    cdef int[::1] _places

    cpdef bint has(self, int literal, int other) noexcept
    @cython.locals(index=Py_ssize_t)
    cpdef bint goes_with(self, int literal, tuple others) except -1
    cpdef bint has_all(self, Lists sets, int row) noexcept
    @cython.locals(literal=int, image=int, other=int)
    cpdef bint is_kept_by(self, int[::1] images) except -1
    @cython.locals(tried="long long[::1]", applies="unsigned char[::1]", began=cython.longlong)
    cpdef bytes close(self, Lists needs, Lists gives, long long work)
    cdef inline bint _has_news(self, Lists needs, int step, long long since) noexcept
    cdef long long _apply(self, Lists needs, Lists gives, int step) noexcept
    @cython.locals(new=bits, rest=bits, other=int)
    cdef void _join(self, int literal) noexcept
    @cython.locals(bit=bits)
    cdef inline void _set(self, Py_ssize_t row, int literal) noexcept
    @cython.locals(bit=bits)
    cdef inline void _include(self, int literal) noexcept
    @cython.locals(bit=bits)
    cdef inline void _exclude(self, int literal) noexcept
