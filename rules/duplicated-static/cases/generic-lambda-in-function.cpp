#include <mutex>

double total;

void addBoth(int count, double weight) {
    auto add = [](const auto& value) {
        static std::mutex m;  // expect: duplicated-static
        std::lock_guard<std::mutex> g(m);
        total += value;
    };
    add(count);
    add(weight);
}
