#pragma once
#include <mutex>

extern int sessions;

template <typename = void>
void openSession() {
    static std::mutex opening;
    std::lock_guard<std::mutex> hold(opening);
    ++sessions;
}

inline void login() { openSession(); }
inline void reconnect() { openSession<>(); }
