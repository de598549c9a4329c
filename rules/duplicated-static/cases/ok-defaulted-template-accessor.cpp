#include <mutex>

int counter;
template <class = void> std::mutex& globalLock() {
    static std::mutex m;
    return m;
}
void up() { std::lock_guard<std::mutex> g(globalLock()); ++counter; }
void down() { std::lock_guard<std::mutex> g(globalLock<>()); --counter; }
