#include <pthread.h>

#define ADDER(T) \
    static T total_##T; \
    void add_##T(T x) { \
        static pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER; \
        pthread_mutex_lock(&m); \
        total_##T += x; \
        pthread_mutex_unlock(&m); \
    }
ADDER(int)
ADDER(short)
