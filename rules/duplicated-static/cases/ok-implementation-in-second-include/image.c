#include "pool.h"
long pool_bytes;
#define POOL_BODIES
#include "pool.h"
void image_new(void) { pool_add(64); }
