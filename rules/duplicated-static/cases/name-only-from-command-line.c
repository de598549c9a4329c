// The build supplies CNAME, once for each variant.
#include <pthread.h>

extern double shared_buffer[64];
int CNAME(double x) {
    static pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;  // expect: duplicated-static
    pthread_mutex_lock(&m);
    shared_buffer[0] += x;
    pthread_mutex_unlock(&m);
    return 0;
}
