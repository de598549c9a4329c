#pragma once
#include <pthread.h>
#define DEFINE_LOCK(n) static pthread_mutex_t n = PTHREAD_MUTEX_INITIALIZER
#define LOCK(n) pthread_mutex_lock(&n)
#define UNLOCK(n) pthread_mutex_unlock(&n)
