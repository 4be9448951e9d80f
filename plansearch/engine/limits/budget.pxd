cimport cython

cdef int TICKS_PER_CHECK, _ticks_left
cdef double SECONDS_PER_AUDIT, SMALL_ALLOCATION
cdef object _current

@cython.final
cdef class Budget:
    cdef readonly double began, deadline, max_bytes, peak_bytes
    cdef readonly Budget outer
    cdef public object on_audit
    cdef double _next_audit
    cdef object _token

    cdef void _check(self, double now)
    cdef void _charge(self, double size)
    cdef void _audit_memory(self, double extra)

cpdef void tick()
@cython.locals(active=Budget)
cpdef void check()
@cython.locals(active=Budget)
cpdef void charge(double size)
