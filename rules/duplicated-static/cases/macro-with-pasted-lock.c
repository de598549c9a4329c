#include <pthread.h>

char shared_line[80];

#define DEFINE_WRITER(tag)                                                                         \
    static pthread_mutex_t tag##_lock = PTHREAD_MUTEX_INITIALIZER; /* expect: duplicated-static */ \
    void write_##tag(char c) {                                                                     \
        pthread_mutex_lock(&tag##_lock);                                                           \
        shared_line[0] = c;                                                                        \
        pthread_mutex_unlock(&tag##_lock);                                                         \
    }

DEFINE_WRITER(info)
DEFINE_WRITER(error)
