#include <pthread.h>

extern long steps;

void STEP(void) {
    static pthread_mutex_t stepping = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&stepping);
    steps++;
    pthread_mutex_unlock(&stepping);
}
