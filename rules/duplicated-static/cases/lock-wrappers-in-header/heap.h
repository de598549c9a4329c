#pragma once
#include <pthread.h>

extern long heap_used;

static pthread_mutex_t heap_mutex = PTHREAD_MUTEX_INITIALIZER;  // expect: duplicated-static

static inline void enter_heap(void) { pthread_mutex_lock(&heap_mutex); }
static inline void leave_heap(void) { pthread_mutex_unlock(&heap_mutex); }
