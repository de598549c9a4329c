#include <pthread.h>

long reads, writes;

#define DEFINE_COUNTER(name, counter)                            \
    void name(void) {                                            \
        static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; \
        pthread_mutex_lock(&lock);                               \
        counter++;                                               \
        pthread_mutex_unlock(&lock);                             \
    }

DEFINE_COUNTER(count_read, reads)
DEFINE_COUNTER(count_write, writes)
