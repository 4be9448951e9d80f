cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.vector cimport IntVector
from .lists cimport Lists
from .progression cimport ProgressionSpace
from .states cimport Layout

cdef class OrbitSpace(ProgressionSpace):
    cdef readonly IntVector applied
    cdef readonly long long work
    cdef Lists _movers, _moves
    cdef int _operator_count
    cdef int[::1] _images, _is_waiting
    cdef IntVector _waiting, _changing

    cpdef int start(self) except -1
    cpdef int result(self, int state, int action) except -1
    cpdef int image(self, int operator) noexcept
    @cython.locals(meant="int[::1]", following="int[::1]", operator=int)
    cpdef list operators_along(self, states, list actions)
    @cython.final
    cdef inline void _wake_for(self, int row)
    @cython.final
    cdef inline void _wake(self, int atom)
    @cython.final
    cdef int _descend(self) except -1
    @cython.final
    cdef inline bint _lessens(self, int symmetry) noexcept
    @cython.final
    @cython.locals(layout=Layout, index=int, atom=int, is_lost=int)
    cdef void _permute(self, int symmetry)
    @cython.final
    @cython.locals(bits=cython.ulonglong, code=cython.ulonglong)
    cdef inline bint _holds(self, int atom) noexcept
