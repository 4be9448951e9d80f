from libc.math cimport NAN

cdef extern from *:
    """
    #define plansearch_call(code, block, state) ((double (*)(void *, void *))(code))((void *)(block), (void *)(state))
    """
    double call "plansearch_call"(size_t code, size_t block, size_t state) except? NAN
