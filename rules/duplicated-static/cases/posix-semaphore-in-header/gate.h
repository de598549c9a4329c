#pragma once
#include <semaphore.h>

extern int inside;

static sem_t gate;  // expect: duplicated-static

static inline void pass_gate(void) {
    sem_wait(&gate);
    inside++;
    sem_post(&gate);
}
