cimport cython
from plansearch.engine.loops.best_first cimport DeferredLoop
from ...spaces.lists cimport Lists
from ...heuristics.numeric.relaxed cimport NumericRelaxation
from ...heuristics.relaxation.exploration cimport Exploration
from .macros cimport MacroSpace

cdef double INFINITY
cdef int MAX_DEPTH, MAX_EFFORT, TRIES, PATIENCE

@cython.final
cdef class Lookahead:
    cdef MacroSpace _space
    cdef NumericRelaxation _relaxed
    cdef Exploration _exploration
    cdef unsigned char[::1] _is_pursued
    cdef Lists _targets
    cdef long long[::1] _moved
    cdef long long _effort, work

    @cython.locals(goals=int)
    cdef int walk(self, int state, double estimate) except -2
    cdef bint _reach(self, int fact, int depth) except -1
    @cython.locals(is_nearer=bint)
    cdef bint _advance(self, int fact, int depth) except -1
    cdef bint _prepare(self, int rule, int depth) except -1
    @cython.locals(best=int, index=int, costs="long long[::1]")
    cdef int _unmet(self, int rule, int sign) except -2
    @cython.locals(best=int, least=double, cost=double, index=int, place=int)
    cdef int _choose(self, int fact) except -2
    @cython.locals(latest="long long", index=int)
    cdef long long _last_moved(self, int step) noexcept
    cdef inline bint _holds(self, int fact) except -1

cdef class LookaheadLoop(DeferredLoop):
    cdef MacroSpace _macros
    cdef Lookahead _lookahead
    cdef long long _evaluation_work, _step_work, _evaluations
    cdef int _latest, _patience
    cdef double _lowest

    cpdef long long work(self) noexcept
    cdef long long _walking_work(self) noexcept
    @cython.locals(state=int, action=int)
    cdef int _select(self) except -2
