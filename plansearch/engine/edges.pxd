cdef class EdgeStack:
    cdef void put(self, int edge, int state)
    cdef int expand(self, int edge, int top) except -1
    cdef double cost(self, int edge) except -1
    cdef double estimate(self, int edge) except? -1
    cdef bint is_goal(self, int edge) except -1
    cdef bint meet(self, int edge, int other) except -1
    cdef int intern(self, int edge) except -1
