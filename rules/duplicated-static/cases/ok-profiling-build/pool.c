// Both objects define pool_start, so no program holds the two.
#include <pthread.h>

int pool_running;

void pool_start(void) {
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&starting);
    pool_running = 1;
    pthread_mutex_unlock(&starting);
}
