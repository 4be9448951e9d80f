cimport cython

@cython.final
cdef class Edges:
    cdef object _after, _before, _base, _weight
    cdef bint _is_function, _is_multigraph, _is_view

    cpdef list out_of(self, node)
    cpdef list into(self, node)
    cdef inline _cost(self, tail, head, data)

cpdef double as_cost(weight, tail, head) except -1
