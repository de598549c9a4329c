#ifndef STATS_H
#define STATS_H
#include <mutex>

extern long bytesMoved;

namespace {
std::mutex statsLock;  // expect: duplicated-static
}

#endif
