#pragma once
#include <pthread.h>
__attribute__((weak)) pthread_mutex_t depth_lock = PTHREAD_MUTEX_INITIALIZER;
extern int depth;
static inline void adjust(int n) {
    pthread_mutex_lock(&depth_lock);
    depth += n;
    pthread_mutex_unlock(&depth_lock);
}
