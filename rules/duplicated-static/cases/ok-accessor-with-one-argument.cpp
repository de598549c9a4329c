// Every instantiation of remember asks for the same lock.
#include <mutex>
#include <string>

std::string history;

template <typename Tag>
std::mutex& historyLock() {
    static std::mutex instance;
    return instance;
}

template <typename T>
void remember(const T& value) {
    std::lock_guard<std::mutex> hold(historyLock<void>());
    history += std::to_string(value);
}

template void remember<int>(const int&);
template void remember<double>(const double&);
