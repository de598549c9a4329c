#pragma once
#include <mutex>

inline int& nextId() {
    static int id;
    return id;
}

template <typename T>
int newId() {
    static std::mutex numbering;  // expect: duplicated-static
    std::unique_lock<std::mutex> hold(numbering);
    return ++nextId();
}
