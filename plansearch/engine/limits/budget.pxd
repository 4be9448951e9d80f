cimport cython

cdef int TICKS_PER_CHECK

@cython.final
cdef class Budget:
    cdef readonly double began, deadline, max_bytes, peak_bytes
    cdef public object on_audit
    cdef double _next_audit
    cdef int _countdown
    cdef object _token

    cpdef void tick(self)
    @cython.locals(now=double)
    cpdef void check(self)
    cpdef void charge(self, double size)
    cdef void _audit_memory(self, double extra)
