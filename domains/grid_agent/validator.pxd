cimport cython
from plansearch.engine.limits cimport budget

@cython.locals(x=int, y=int, dx=int, dy=int, heading=int, width=int, height=int, corner=int, column=int, row=int)
@cython.locals(step=Py_ssize_t, costs=list)
cpdef replay(floor, int headings, turn_cost, actions)
