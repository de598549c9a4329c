#pragma once
#include "port.h"
extern int hits;
#define STATIC_LOCK(n) static pthread_mutex_t n = PTHREAD_MUTEX_INITIALIZER;
STATIC_LOCK(hits_lock) // expect: duplicated-static
static inline void hit(void) { LOCK(hits_lock); hits++; UNLOCK(hits_lock); }
