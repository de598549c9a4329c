#include <mutex>

int jobs;

#define DEFINE_SUBMIT(name)                     \
    void name() {                               \
        static std::mutex busy;                 \
        std::lock_guard<std::mutex> hold(busy); \
        ++jobs;                                 \
    }

DEFINE_SUBMIT(submit)
