#include <pthread.h>
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int calls;
static void bump(void) { calls++; }
void NAME(void) {
    pthread_mutex_lock(&lock);
    bump();
    pthread_mutex_unlock(&lock);
}
