#pragma once
#include <memory>
#include <mutex>
#include <vector>

namespace events {

inline std::vector<int>& pending() {
    static std::vector<int> list;
    return list;
}

namespace {
inline const std::shared_ptr<std::mutex>& pendingLock() {
    static auto lock = std::make_shared<std::mutex>();  // expect: duplicated-static
    return lock;
}
}  // namespace

inline std::unique_lock<std::mutex> lockPending() { return std::unique_lock<std::mutex>{*pendingLock()}; }

}  // namespace events
