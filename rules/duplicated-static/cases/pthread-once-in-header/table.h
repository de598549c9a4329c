#pragma once
#include <pthread.h>

void build_table(void);

static pthread_once_t table_once = PTHREAD_ONCE_INIT;  // expect: duplicated-static

static inline void need_table(void) { pthread_once(&table_once, build_table); }
