#pragma once
#include <chrono>
#include <cstdio>
#include <thread>

constexpr int kValues = 256;
constexpr int kRounds = 10;

// What a program does between its GPU calls. An idle GPU finishes its work in that time, which hides the race.
inline void otherWork() { std::this_thread::sleep_for(std::chrono::milliseconds(3)); }

inline bool isWrong(int round, int actual, int expected) {
    if (actual != expected) std::printf("round %d: expected %d, got %d\n", round, expected, actual);
    return actual != expected;
}
