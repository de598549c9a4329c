#include <pthread.h>
#define DEFINE_LOCK(n) static pthread_mutex_t n = PTHREAD_MUTEX_INITIALIZER
#define LOCK(n) pthread_mutex_lock(&n)
#define UNLOCK(n) pthread_mutex_unlock(&n)
DEFINE_LOCK(read_lock);
DEFINE_LOCK(write_lock);
int last_error;
void get(void) { LOCK(read_lock); last_error = 0; UNLOCK(read_lock); }
void put(void) { LOCK(write_lock); last_error = 0; UNLOCK(write_lock); }
