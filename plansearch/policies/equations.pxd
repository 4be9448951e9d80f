cimport cython
from libc cimport math
from plansearch.engine.containers.groups cimport Groups
from plansearch.engine.containers.vector cimport FloatVector, IntVector
from plansearch.engine.limits cimport budget
from plansearch.policies.model cimport Model
from plansearch.policies.structure cimport Structure

cdef int CLOSED, OPEN, FREE, CHOSEN, NONE, CHEAP_SWEEPS, FEW, QUICK_ROUNDS
cdef double INFINITY, UNKNOWN, ENOUGH

@cython.final
cdef class Equations:
    cdef readonly Structure structure
    cdef readonly Model model
    cdef readonly double[::1] cost, value
    cdef readonly int count
    cdef bytearray _goals
    cdef int[::1] _starts, _leaders, _next, _chosen
    cdef bint _has_groups
    cdef IntVector _rows, _targets
    cdef FloatVector _chances, _costs

    cpdef list nodes(self, int component)
    cpdef int solve_acyclic(self, int component, double tie) except -1
    @cython.locals(least=double, total=double, known=double, value=double, node=int)
    cpdef void guess(self, int component)
    @cython.locals(residual=double, rounds=int)
    cpdef bint iterate(self, int component, double slack, long long sweeps, watch) except -1
    cpdef int conclude(self, int component, double tie) except -1
    cpdef void finish(self)
    @cython.locals(total=double)
    cpdef double q(self, int choice) noexcept
    @cython.locals(least=double, q=double, node=int)
    cdef inline double _least(self, int leader) noexcept
    @cython.locals(residual=double, total=double)
    cdef int _follow_chosen(self, int first, double slack, double enough) except -1
    cdef inline int _copy(self, int choice) except -1
    @cython.locals(low=double, high=double, share=double, keys="double[::1]")
    cdef int _sort(self, int first, int end, bint is_by_value) except -1
    cdef inline double _approach(self, int leader, double backup, double slack) noexcept
    cdef inline void _set(self, int node, double value) noexcept
    cdef bint _is_acyclic(self, int component) noexcept
    @cython.locals(leader_of="int[::1]", leader=int, group=int)
    cdef void _group(self, int[::1] component, int[::1] free)
