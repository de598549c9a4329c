#pragma once
#include <mutex>
extern int calls;
static std::mutex callsLock;
static inline void count() { std::lock_guard<std::mutex> g(callsLock); ++calls; }
