cimport cython
from plansearch.engine.limits cimport budget
from ..spaces.lists cimport Lists

@cython.locals(steps=Py_ssize_t, one=int, other=int, has_improved=bint)
cdef Py_ssize_t _descend(Lists links, int[::1] places, Py_ssize_t max_steps) except -1
@cython.locals(total=cython.longlong, variable=int)
cdef long long _spread(Lists links, int[::1] places) noexcept
@cython.locals(total=cython.longlong, distance=cython.longlong, index=int)
cdef long long _strain(Lists links, int[::1] places, int variable) noexcept
