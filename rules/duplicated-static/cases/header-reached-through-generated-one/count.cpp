#include "queues.hpp"

size_t count() {
    std::lock_guard<std::mutex> g(queuesMutex);
    return Queues::all.size();
}
