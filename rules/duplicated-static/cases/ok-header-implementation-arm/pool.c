#define POOL_IMPLEMENTATION
#include "pool.h"
