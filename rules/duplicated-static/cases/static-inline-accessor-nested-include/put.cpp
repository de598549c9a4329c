#include <mutex>

#include "pool.h"
void put(void* p) { std::scoped_lock g(pool::poolMutex()); freeList.push_back(p); }
