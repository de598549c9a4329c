#include <pthread.h>

extern int lines;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
void log_line(void) {
    pthread_mutex_lock(&lock);
    ++lines;
    pthread_mutex_unlock(&lock);
}
