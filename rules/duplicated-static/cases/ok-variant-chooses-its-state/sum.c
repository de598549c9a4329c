#include <pthread.h>

extern long single_calls, double_calls;
static long own_calls;

void ENTRY(void) {
    static pthread_mutex_t counting = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&counting);
    own_calls++;
#ifdef SINGLE
    single_calls++;
#else
    double_calls++;
#endif
    pthread_mutex_unlock(&counting);
}
