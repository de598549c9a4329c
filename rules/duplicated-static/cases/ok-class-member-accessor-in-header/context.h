#pragma once
#include <mutex>

class Context {
public:
    static std::mutex& lock() { static std::mutex m; return m; }
    static inline int users = 0;
};
template <int Delta> static void adjust() {
    std::lock_guard<std::mutex> g(Context::lock());
    Context::users += Delta;
}
