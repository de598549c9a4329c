#include "pool.h"
void image_new(void) { pool_add(64); }
