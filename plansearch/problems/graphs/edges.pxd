cimport cython

@cython.final
cdef class Edges:
    cdef object _after, _before, _weight
    cdef bint _is_function, _is_multigraph

    cpdef list out_of(self, node)
    cpdef list into(self, node)
    cdef inline _cost(self, tail, head, data)

@cython.final
cdef class WeightRecord:
    cdef object _name
    cdef list _attributes, _weights

    @cython.locals(edge=Py_ssize_t, attributes=dict)
    cpdef bint is_current(self) except -1

cpdef double as_cost(weight, tail, head) except -1
