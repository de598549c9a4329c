#include <mutex>

#include "pool.h"
void trim() { std::scoped_lock g(pool::poolMutex()); freeList.clear(); }
