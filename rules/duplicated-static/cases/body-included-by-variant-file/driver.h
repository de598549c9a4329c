#include <pthread.h>
extern int queue_depth;
#define LOCKED(m, stmt) do { pthread_mutex_lock(&m); stmt; pthread_mutex_unlock(&m); } while (0)
static void driver(void) {
    static pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;  // expect: duplicated-static
    LOCKED(m, queue_depth++);
}
