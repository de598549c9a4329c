#include "queues.hpp"

size_t capacity() {
    std::lock_guard<std::mutex> g(queuesMutex);
    return Queues::all.capacity();
}
