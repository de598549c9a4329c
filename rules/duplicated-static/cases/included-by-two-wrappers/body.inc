void SCALE(REAL* x) {
    static pthread_mutex_t scaling = PTHREAD_MUTEX_INITIALIZER;  // expect: duplicated-static
    pthread_mutex_lock(&scaling);
    *x *= (REAL)++scale_calls;
    pthread_mutex_unlock(&scaling);
}
