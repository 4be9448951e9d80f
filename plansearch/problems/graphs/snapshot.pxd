cimport cython

@cython.final
cdef class Fingerprint:
    cdef object _version, _name
    cdef list _attributes, _weights, _containers
    cdef long long[::1] _sizes
    cdef bint _are_immutable

    @cython.locals(index=Py_ssize_t, attributes=dict)
    cpdef bint matches(self, graph) except -1
