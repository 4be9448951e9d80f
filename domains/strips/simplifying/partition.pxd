cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.vector cimport IntVector
from ..spaces.lists cimport Lists

ctypedef unsigned long long word

cdef word LOW_BITS, MULTIPLIER

@cython.final
cdef class Partition:
    cdef readonly int[::1] cell_of, sizes
    cdef readonly int count
    cdef readonly IntVector singletons
    cdef public long long work
    cdef Lists _edges
    cdef int[::1] _vertices, _place, _start, _parent
    cdef word[::1] _codes
    cdef IntVector _touched

    @cython.locals(index=int)
    cpdef list members(self, int cell)
    cpdef int first(self, int cell)
    cpdef void undo(self, int count, int singleton_count)
    @cython.locals(trace=word, key=word, cell=word, alike=dict)
    cdef Py_ssize_t _refine(self, int splitter) except -1
    @cython.locals(neighbour=int, role=word, mixed=word, roles=int)
    cdef void _count_edges(self, int cell)
    @cython.locals(vertex=int, place=int, other=int)
    cdef void _split(self, int cell, list vertices)
