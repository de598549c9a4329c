#pragma once
#include <memory>
#include <mutex>
extern int calls;
namespace {
inline std::unique_lock<std::mutex> acquire() {
    static auto m = std::make_shared<std::mutex>();  // expect: duplicated-static
    return std::unique_lock<std::mutex>(*m);
}
}
