#include <mutex>

long total;

template <class T>
void add(T value) {
    static std::mutex m;
    std::lock_guard<std::mutex> hold(m);
    total += value;
}

int main() {
    add(1);
    add(2.0);
}
