#define BACKEND_HEADER "queues.hpp"
#include BACKEND_HEADER

std::vector<int> Queues::all;

void Queues::add(int id) {
    std::lock_guard<std::mutex> g(queuesMutex);
    all.push_back(id);
}
