#include <mutex>

double total;

template <typename T>
void add(T value) {
    static std::mutex adding;
    std::lock_guard<std::mutex> hold(adding);
    total += value;
}

int main() {
    float x = 1;
    add(x);
    add(2.0f);
    add<float>(3);
}
