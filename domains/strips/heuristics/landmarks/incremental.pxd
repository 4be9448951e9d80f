cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.containers.store cimport StateStore
from plansearch.engine.containers.vector cimport IntVector, WordVector
from ...spaces.orbits cimport OrbitSpace
from .lmcut cimport Cutter, LandmarkCut

cdef double INFINITY
cdef Py_ssize_t MAX_ITEMS
cdef unsigned long long ALL_BITS, MULTIPLIER

@cython.final
cdef class Library:
    cdef IntVector starts, operators
    cdef WordVector costs
    cdef StateStore _hashes

    @cython.locals(code=cython.ulonglong, mixed=cython.ulonglong)
    cdef int intern(self, Cutter cutter, long long cost) except -1
    cdef bint _is_latest(self, int number, Cutter cutter) noexcept

cdef class IncrementalCut(LandmarkCut):
    cdef Library _library
    cdef IntVector _records, _record_of, _inherited
    cdef OrbitSpace _orbits
    cdef long long _stamp, _total
    cdef long long[::1] _applied
    cdef int _current

    cpdef double evaluate(self, int state, int parent, int action) except? -1
    cpdef double bound(self, int parent, int action) except? -1
    @cython.final
    cdef void _inherit(self, int record, int action)
    @cython.final
    @cython.locals(cost=cython.longlong)
    cdef inline void _charge(self, int landmark)
    @cython.final
    @cython.locals(cost=cython.longlong)
    cdef void _permute(self, OrbitSpace orbits)
