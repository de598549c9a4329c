#pragma once
#include <mutex>
extern int calls;
struct Registry {
    static void count(int n) {
        static std::mutex m;
        std::lock_guard<std::mutex> g(m);
        calls += n;
    }
};
