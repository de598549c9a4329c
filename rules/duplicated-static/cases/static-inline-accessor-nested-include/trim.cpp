#include <mutex>

#include "pool.h"
void trim() { std::scoped_lock g(ggml::poolMutex()); freeList.clear(); }
