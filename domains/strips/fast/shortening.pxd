cimport cython
from plansearch.engine.containers.vector cimport IntVector
from plansearch.engine.limits cimport budget
from ..spaces.lists cimport Lists
from ..spaces.progression cimport ProgressionSpace

cdef long long MAX_WORK

@cython.locals(vital=bytearray, plan=IntVector, kept=IntVector, state=int, place=Py_ssize_t, work="long long", rest=double, cost=double)
cpdef list shortened(ProgressionSpace space, list actions, goal=*, judge=*, Lists twins=*)
@cython.locals(cost=double, place=Py_ssize_t, child=int, action=int, index=int)
cdef double _cost_from(ProgressionSpace space, int state, IntVector plan, Py_ssize_t first, bytearray vital, IntVector kept, Lists goal, Lists twins) except -2
