cimport cython
from plansearch.engine.space cimport Evaluator
from plansearch.engine.containers.vector cimport ByteVector
from ...spaces.lists cimport Lists
from ...spaces.states cimport Valuation

cdef class LandmarkCount(Evaluator):
    cdef Valuation _valuation
    cdef Lists _literals, _enables
    cdef Py_ssize_t _width
    cdef unsigned char[::1] _is_goal, _holds, _is_reached
    cdef ByteVector _reached

    cpdef double evaluate(self, int state, int parent, int action) except? -1
    @cython.final
    @cython.locals(bits=int, holds=int, landmark=int)
    cdef inline void _progress(self, Py_ssize_t state, Py_ssize_t parent) noexcept
    @cython.final
    cdef inline bint _is_wanted(self, int landmark) noexcept
