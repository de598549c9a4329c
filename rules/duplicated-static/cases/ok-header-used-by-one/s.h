#pragma once
#include <pthread.h>
extern int jobs;
static pthread_mutex_t jobs_lock = PTHREAD_MUTEX_INITIALIZER;
static inline void add_job(void) { pthread_mutex_lock(&jobs_lock); jobs++; pthread_mutex_unlock(&jobs_lock); }
enum { MOST = 4 };
