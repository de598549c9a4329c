#include "stats.h"

void downloaded(long bytes) {
    statsLock.lock();
    bytesMoved += bytes;
    statsLock.unlock();
}
