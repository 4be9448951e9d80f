ctypedef long long big

cpdef big side(big ax, big ay, big bx, big by, big px, big py) noexcept
cpdef bint touch(big ax, big ay, big bx, big by, big cx, big cy, big dx, big dy) noexcept
cdef bint _overlap(big a, big b, big c, big d) noexcept
cdef bint _straddle(big one, big other) noexcept
