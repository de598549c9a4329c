#define POOL_BODIES
#include "pool.h"
long pool_bytes;
void image_new(void) { pool_add(64); }
