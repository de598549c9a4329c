#pragma once
#include <mutex>
#include <vendor/solve.h>

static std::mutex solverMutex;  // note: duplicated-static

#define SERIALISED(call)      \
    do {                      \
        solverMutex.lock();   \
        call;                 \
        solverMutex.unlock(); \
    } while (0)

struct Solve {
    int operator()(int n) { return vendor::solve(n); }
};
