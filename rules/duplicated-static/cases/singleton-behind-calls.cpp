#include <mutex>

class Workspace {
public:
    static Workspace& instance() {
        static Workspace only;
        return only;
    }
    void reserve(long bytes) { used += bytes; }

private:
    long used = 0;
};

static void reserveFor(long bytes) { Workspace::instance().reserve(bytes); }

template <typename T>
void stage(long count) {
    static std::recursive_mutex staging;  // expect: duplicated-static
    std::lock_guard<std::recursive_mutex> hold(staging);
    reserveFor(count * sizeof(T));
}

template <typename T>
void run() {
    stage<T>(8);
}

void runAll() {
    run<float>();
    run<double>();
}
