cimport cython

@cython.final
cdef class Neighbours:
    cdef int[::1] ends
    cdef double[::1] costs

cdef class Network:
    cdef readonly int size, degree
    cdef readonly bint is_two_way, is_symmetric, has_whole_costs

    cdef int list_edges(self, int node, bint backward, Neighbours out) noexcept
    cdef double least_cost(self, int node, int other) noexcept
    @cython.locals(node=int, edge=int, out=Neighbours)
    cpdef double typical_cost(self) except -1
