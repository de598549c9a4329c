#ifndef TALLY_H
#define TALLY_H
#include <pthread.h>

extern int tally;

static void bump(void) {
    static pthread_mutex_t bumping = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&bumping);
    tally++;
    pthread_mutex_unlock(&bumping);
}

#endif
