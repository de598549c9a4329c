#include <functional>
#include <mutex>

int total;
char* buffer;

struct lib_mutex_t {
    int word;
};
extern "C" void lib_enter(lib_mutex_t* mutex);
extern "C" void lib_leave(lib_mutex_t* mutex);

template <class T>
void forced(bool force) {
    static bool done = false;  // expect: duplicated-static
    if (!done || force) {
        buffer = new char[4];
        done = true;
    }
}

template <class T>
std::function<void()> returned() {
    return [] {
        static std::mutex m;  // expect: duplicated-static
        std::lock_guard<std::mutex> hold(m);
        total++;
    };
}

template <class T>
void foreign() {
    static lib_mutex_t m;  // expect: duplicated-static
    lib_enter(&m);
    total = 0;
    lib_leave(&m);
}

void use() {
    forced<int>(false);
    forced<float>(true);
    returned<int>();
    returned<float>();
    foreign<int>();
    foreign<float>();
}
