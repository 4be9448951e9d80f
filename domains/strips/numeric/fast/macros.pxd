cimport cython
from plansearch.engine.containers.store cimport StateStore
from plansearch.engine.containers.vector cimport IntVector
from plansearch.engine.limits cimport budget
from plansearch.engine.space cimport Space
from ...spaces.numeric.progression cimport NumericSpace

cdef int MAX_JUMP

cdef class MacroSpace(Space):
    cdef readonly NumericSpace inner
    cdef readonly long long work
    cdef readonly int here
    cdef int _count, _oldest
    cdef unsigned char[::1] _can_jump
    cdef IntVector _steps, _starts, _ends

    cpdef int start(self) except -1
    cpdef bint is_goal(self, int state) except -1
    cpdef int size(self) except -1
    cpdef void actions(self, int state, IntVector out)
    cpdef int result(self, int state, int action) except -1
    cdef void begin(self, int state)
    @cython.locals(child=int)
    cdef bint step(self, int operator) except -1
    cdef int record(self) except -2
    cdef int _jump(self, int state, int operator) except -1
    @cython.locals(store=StateStore)
    cdef int _settle(self) except -1
