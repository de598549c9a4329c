#include <pthread.h>

extern long flops;

void axpy(int n, real a, const real* x, real* y) {
    static pthread_mutex_t counting = PTHREAD_MUTEX_INITIALIZER;  // expect: duplicated-static
    for (int i = 0; i < n; i++) y[i] += a * x[i];
    pthread_mutex_lock(&counting);
    flops += 2 * n;
    pthread_mutex_unlock(&counting);
}
