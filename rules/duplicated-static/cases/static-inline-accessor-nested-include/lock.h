#pragma once
#include <mutex>
#include <memory>

namespace pool {
static inline std::mutex& poolMutex() {
    static auto m = std::make_unique<std::mutex>();  // expect: duplicated-static
    return *m;
}
}
