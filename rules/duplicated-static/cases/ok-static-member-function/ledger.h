// `static` on a member function is no internal linkage.
#pragma once
#include <mutex>

extern long entries;

struct Ledger {
    static void post() {
        static std::mutex posting;
        std::lock_guard<std::mutex> hold(posting);
        ++entries;
    }
};
