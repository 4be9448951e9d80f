cimport cython
from plansearch.engine.limits cimport budget
from plansearch.engine.space cimport PackedSpace
from plansearch.native.equality cimport Equality
from plansearch.native.packing cimport Packing, Rows

cdef int CHUNK, NONE

cdef class IntSpace(PackedSpace):
    cdef object _form
    cdef int _length, _costly_repackings, _review, _loaded
    cdef Packing _packing
    cdef Equality _equality
    cdef Rows _scratch

    cpdef void truncate(self, int size)
    cpdef object decode(self, int state)
    @cython.locals(rows=Rows, first=Py_ssize_t, count=Py_ssize_t, row=Py_ssize_t)
    cpdef object to_array(self)
    @cython.locals(rows=Rows)
    cpdef void add_all(self, states)
    @cython.locals(rows=Rows)
    cdef list _first_row(self)
    cpdef void _write(self, Rows rows, int row, state)
    cdef object _state(self, Rows rows, int row)
    cdef Rows _load(self, int state)
    @cython.final
    cdef inline int _fit(self, Rows rows) except -1
    @cython.final
    cdef int _intern(self, Rows rows, int row) except -1
    cdef int _repack(self, Rows rows, int row) except -1
    @cython.locals(state=int)
    cdef int _first_equal(self, Rows rows, int row, int newest) except -1
