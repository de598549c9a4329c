#include <mutex>

#include "pool.h"
void put(void* p) { std::scoped_lock g(ggml::poolMutex()); freeList.push_back(p); }
