#pragma once
#include <mutex>

inline int linesWritten;

static void countLine() {
    static std::mutex counting;
    std::lock_guard<std::mutex> hold(counting);
    ++linesWritten;
}
