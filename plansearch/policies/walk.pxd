cimport cython
from libc cimport math
from plansearch.engine.containers.groups cimport Groups
from plansearch.engine.containers.vector cimport FloatVector, IntVector
from plansearch.engine.limits cimport budget
from plansearch.policies.chains cimport Chain

cdef int NONE
cdef double INFINITY, CANCELLED

@cython.final
cdef class Walk:
    cdef readonly object dynamics, success, cost, gross
    cdef readonly list states, actions
    cdef readonly dict places
    cdef IntVector _goals, _starts, _source, _target
    cdef FloatVector _chance, _cost

    cdef void _explore(self, choose, max_states)
    cdef int _place_of(self, state) except -1
    @cython.locals(hopeful=bytearray, at_risk=bytearray, place=Py_ssize_t, gain=double)
    cdef _chances(self)
    @cython.locals(weight="double[::1]", place=Py_ssize_t, gain=double, cost=double, discount=double)
    cdef _expected(self, bint is_gross)
    @cython.locals(number="int[::1]", chain=Chain, place=Py_ssize_t)
    cdef list _totals(self, list places, list gains, double discount)
    @cython.locals(place=Py_ssize_t, at=int)
    cdef void _spread_back(self, bytearray found, Groups sources)
