#include <mutex>

constexpr int weights[] = {1, 2, 3};
template <class T> T next(int i) {
    static std::mutex m;
    static T sum;
    std::lock_guard<std::mutex> g(m);
    return sum += weights[i];
}
template int next<int>(int);
template long next<long>(int);
