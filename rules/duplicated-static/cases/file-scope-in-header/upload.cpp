#include "stats.h"

long bytesMoved;

void uploaded(long bytes) {
    std::lock_guard<std::mutex> hold(statsLock);
    bytesMoved += bytes;
}
