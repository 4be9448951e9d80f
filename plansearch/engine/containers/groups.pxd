cimport cython
from plansearch.engine.containers.vector cimport IntVector
from plansearch.engine.limits cimport budget

@cython.final
cdef class Groups:
    cdef int[::1] starts, members

    cdef void _sort(self, IntVector keys, int count, IntVector items)
