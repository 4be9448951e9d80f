cimport cython

cdef double TOLERANCE, MAX_TOLERANCE

cpdef bint cheaper(double cost, double other) noexcept
cpdef bint ties(double cost, double other) noexcept
@cython.locals(total=double, taken=double)
cpdef double rounding_error(double a, double b) noexcept
cdef double _tolerance(double cost) noexcept
