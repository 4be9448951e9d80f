cimport cython
from plansearch.engine.limits cimport budget

@cython.final
cdef class Edges:
    cdef object _after, _before, _base, _weight
    cdef bint _is_function, _is_multigraph, _is_view

    cpdef list out_of(self, node)
    cpdef list into(self, node)
    cdef inline _cost(self, tail, head, data)

@cython.locals(is_multigraph=bint, rank=Py_ssize_t)
cdef void _check_edges(graph, name, bint is_two_way)
cpdef double as_cost(weight, tail, head) except -1
