#pragma once
#include <pthread.h>

static pthread_mutex_t cache_lock = PTHREAD_MUTEX_INITIALIZER;
static int cache_hits;

static inline void hit(void) {
    pthread_mutex_lock(&cache_lock);
    cache_hits++;
    pthread_mutex_unlock(&cache_lock);
}
