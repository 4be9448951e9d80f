cimport cython

@cython.final
cdef class Edges:
    cdef object _after, _before, _weight
    cdef bint _is_function, _is_multigraph

    cpdef list out_of(self, node)
    cpdef list into(self, node)
    cpdef cost_between(self, tail, head)
    cdef inline _cost(self, tail, head, data)

cpdef double as_cost(weight, tail, head) except -1
