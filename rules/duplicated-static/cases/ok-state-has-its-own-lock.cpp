#include <mutex>

std::mutex budgetLock;
long budget;

void charge(long bytes) {
    std::lock_guard<std::mutex> hold(budgetLock);
    budget -= bytes;
}

template <typename T>
void grow() {
    static std::mutex growing;
    static long capacity;
    std::lock_guard<std::mutex> hold(growing);
    ++capacity;
    charge(sizeof(T));
}

template void grow<int>();
template void grow<long>();
