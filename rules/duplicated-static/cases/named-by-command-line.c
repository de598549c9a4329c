#include <pthread.h>

extern long flops;

void KERNEL_NAME(long n) {
    static pthread_mutex_t counting = PTHREAD_MUTEX_INITIALIZER;  // expect: duplicated-static
    pthread_mutex_lock(&counting);
    flops += n;
    pthread_mutex_unlock(&counting);
}
