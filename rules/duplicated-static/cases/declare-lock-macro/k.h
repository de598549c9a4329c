#pragma once
#include "port.h"
extern int refs;
DEFINE_LOCK(refs_lock); // expect: duplicated-static
static inline void ref(void) { LOCK(refs_lock); refs++; UNLOCK(refs_lock); }
