#pragma once
#include <functional>
#include <mutex>

namespace {
inline std::mutex& registryLock() {
    static std::mutex lock;  // expect: duplicated-static
    return lock;
}
}

inline std::function<void(int)>& handler() {
    static std::function<void(int)> current;
    return current;
}

inline void announce(int uses) { handler()(uses); }

struct Entry {
    void use() {
        std::lock_guard<std::mutex> guard(registryLock());
        uses++;
        announce(uses);
    }
    int uses = 0;
};
