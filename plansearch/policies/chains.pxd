cimport cython
from libc cimport math
from plansearch.engine.containers.vector cimport FloatVector, IntVector
from plansearch.engine.limits cimport budget

cdef int NONE
cdef double NEGLIGIBLE

@cython.final
cdef class Chain:
    cdef int _size
    cdef IntVector _starts, _target
    cdef FloatVector _chance
    cdef double[::1] _leaving

    cpdef int add(self, int target, double chance) except -1
    cpdef int end_row(self) except -1
    @cython.locals(total="double[::1]", going="double[::1]", gain="double[::1]", more=double, still=double,
                   is_done=bint)
    cpdef object swept(self, gains, long long sweeps)
    @cython.locals(out=list, into=list, ending=list, row=dict, bypass=dict, sources=set, state=object)
    cpdef object eliminated(self, list gains, sweeps, number=*)
    @cython.locals(tried="int[::1]")
    cdef IntVector _postorder(self)
