#include <pthread.h>

#ifdef DOUBLE
#define norm dnorm
#else
#define norm snorm
#endif

extern double work[8];

static pthread_mutex_t working = PTHREAD_MUTEX_INITIALIZER;  // expect: duplicated-static

void norm(void) {
    pthread_mutex_lock(&working);
    work[0] = 0;
    pthread_mutex_unlock(&working);
}
