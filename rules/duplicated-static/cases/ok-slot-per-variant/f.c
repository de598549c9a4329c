#include <pthread.h>
extern long totals[2];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
void RUN(long n) { pthread_mutex_lock(&lock); totals[KIND] += n; pthread_mutex_unlock(&lock); }
