#include <mutex>

struct Runtime {
    std::mutex lock;
    long bytes = 0;
    static Runtime& get() { static Runtime r; return r; }
};
template <class T> void account(int n) {
    static std::mutex* const m = &Runtime::get().lock;
    std::lock_guard<std::mutex> g(*m);
    Runtime::get().bytes += n * sizeof(T);
}
template void account<float>(int);
template void account<double>(int);
