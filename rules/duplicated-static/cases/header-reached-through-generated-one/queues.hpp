#pragma once
#include <mutex>
#include <vector>

static std::mutex queuesMutex;  // expect: duplicated-static

struct Queues {
    static std::vector<int> all;
    static void add(int id);
};
