#include "pool.h"
long used(void) { return pool_bytes; }
