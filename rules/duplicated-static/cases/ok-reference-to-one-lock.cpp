#include <mutex>

std::mutex bookLock;
int bookings;

template <typename T>
void book() {
    static std::mutex& byReference = bookLock;
    std::lock_guard<std::mutex> hold(byReference);
    ++bookings;
}

template <typename T>
void cancel() {
    static std::mutex* byPointer = &bookLock;
    byPointer->lock();
    --bookings;
    byPointer->unlock();
}

template void book<int>();
template void book<long>();
template void cancel<int>();
template void cancel<long>();
