#ifndef POOL_H
#define POOL_H
#include <pthread.h>
extern long pool_bytes;
#endif

#ifdef POOL_BODIES
static pthread_mutex_t pool_lock = PTHREAD_MUTEX_INITIALIZER;  // expect: duplicated-static
static void pool_add(int n) {
    pthread_mutex_lock(&pool_lock);
    pool_bytes += n;
    pthread_mutex_unlock(&pool_lock);
}
#endif
