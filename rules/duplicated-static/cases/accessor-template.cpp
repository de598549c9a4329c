#include <mutex>
#include <string>

std::string history;

template <typename T>
std::mutex& historyLock() {
    static std::mutex instance;  // expect: duplicated-static
    return instance;
}

template <typename T>
void remember(const T& value) {
    std::lock_guard<std::mutex> hold(historyLock<T>());
    history += std::to_string(value);
}

void rememberBoth(int whole, double part) {
    remember(whole);
    remember(part);
}
