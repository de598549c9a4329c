#include <mutex>

double total;

static const auto addCount = [](auto value) {
    static std::mutex m;
    std::lock_guard<std::mutex> g(m);
    total += value;
};
static const auto tally = [](auto value) {
    static std::mutex m;
    static double sum;
    std::lock_guard<std::mutex> g(m);
    return sum += value;
};

double run(int rows, int columns, double weight) {
    auto local = [](auto value) {
        static std::mutex m;
        static double sum;
        std::lock_guard<std::mutex> g(m);
        return sum += value;
    };
    addCount(rows);
    addCount(columns);
    return tally(rows) + tally(weight) + local(rows) + local(weight);
}
