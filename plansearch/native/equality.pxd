cimport cython
from plansearch.engine.containers.store cimport StateStore
from plansearch.native.packing cimport Packing, Rows
from plansearch.native.routine cimport Routine

@cython.final
cdef class Equality:
    cdef object _form
    cdef Routine _digest, _equals
    cdef StateStore _known
    cdef Rows _other

    @cython.locals(state=int)
    cdef int first_equal(self, Rows rows, int row, Packing packing) except -1
    cdef bint holds(self, Rows rows, int row, Rows others, int other) except -1
    cdef void truncate(self, int size)
