#pragma once
#include <pthread.h>

void pool_add(int n);
extern long pool_bytes;
#ifdef POOL_IMPLEMENTATION
long pool_bytes;
static pthread_mutex_t pool_lock = PTHREAD_MUTEX_INITIALIZER;
void pool_add(int n) {
    pthread_mutex_lock(&pool_lock);
    pool_bytes += n;
    pthread_mutex_unlock(&pool_lock);
}
#endif
