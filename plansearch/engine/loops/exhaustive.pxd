cimport cython
from plansearch.engine.containers.graph cimport Graph
from plansearch.engine.loops.best_first cimport BestFirstLoop
from plansearch.engine.loops.loop cimport Loop

cdef double INFINITY

cdef class DijkstraLoop(BestFirstLoop):
    pass

cdef class MappingLoop(Loop):
    cdef readonly Graph graph
    cdef readonly list goals

cdef class RecordingLoop(BestFirstLoop):
    cdef readonly Graph graph
    cdef readonly dict goals
    cdef readonly double horizon

    cpdef void widen(self, long long expansions, double max_cost)
    cdef void _step(self, double max_cost)
    cdef void _expand(self, int state)
