cimport cython
from plansearch.engine.limits cimport budget

cdef class Vector:
    cdef public Py_ssize_t size
    cdef Py_ssize_t capacity
    cdef object _storage

    cpdef void resize(self, Py_ssize_t size)
    cdef void _grow(self, Py_ssize_t needed)

@cython.final
cdef class ByteVector(Vector):
    cdef readonly unsigned char[::1] items
    cpdef int append(self, unsigned char item) except -1

@cython.final
cdef class IntVector(Vector):
    cdef readonly int[::1] items
    cpdef int append(self, int item) except -1

@cython.final
cdef class WordVector(Vector):
    cdef readonly unsigned long long[::1] items
    cpdef int append(self, unsigned long long item) except -1

@cython.final
cdef class FloatVector(Vector):
    cdef readonly double[::1] items
    cpdef int append(self, double item) except -1
