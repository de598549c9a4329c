#pragma once
#include <pthread.h>

extern struct Queue {
    int length;
} work;

#define DEFINE_PUSH(name)                                                                           \
    void name(void) {                                                                               \
        static pthread_mutex_t pushing = PTHREAD_MUTEX_INITIALIZER; /* expect: duplicated-static */ \
        pthread_mutex_lock(&pushing);                                                               \
        work.length++;                                                                              \
        pthread_mutex_unlock(&pushing);                                                             \
    }
