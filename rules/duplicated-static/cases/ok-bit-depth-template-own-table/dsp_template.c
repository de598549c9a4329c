#include <pthread.h>

static int FUNC(table)[256];
static void FUNC(build)(void) { for (int i = 0; i < 256; ++i) FUNC(table)[i] = i * weights[i & 1]; }
int FUNC(lookup)(int i) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, FUNC(build));
    return FUNC(table)[i];
}
