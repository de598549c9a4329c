#include <pthread.h>
struct { long reads, writes; } stats;
long slots[2];
#define COUNTER(field) void count_##field(long n) { static pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER; \
    pthread_mutex_lock(&m); stats.field += n; pthread_mutex_unlock(&m); }
COUNTER(reads)
COUNTER(writes)
#define SLOT(i) void slot_##i(long n) { static pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER; \
    pthread_mutex_lock(&m); slots[i] += n; pthread_mutex_unlock(&m); }
SLOT(0)
SLOT(1)
