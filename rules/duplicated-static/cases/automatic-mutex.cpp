#include <memory>
#include <mutex>
#include <pthread.h>
#include <vector>

std::vector<int> ids;
long total;
extern "C" int storeOpen(const char* name);

void add(int id) {
    std::mutex m;  // expect: duplicated-static
    std::lock_guard<std::mutex> hold(m);
    ids.push_back(id);
}

using Gate = std::recursive_mutex;
static void count() { ++total; }

void throughAliasAndCallee() {
    Gate gate;  // expect: duplicated-static
    gate.lock();
    count();
    gate.unlock();
}

int overOutsideCode(const char* name) {
    pthread_mutex_t lock;  // expect: duplicated-static
    pthread_mutex_init(&lock, nullptr);
    pthread_mutex_lock(&lock);
    int handle = storeOpen(name);
    pthread_mutex_unlock(&lock);
    pthread_mutex_destroy(&lock);
    return handle;
}

void behindOwner() {
    auto m = std::make_unique<std::mutex>();  // expect: duplicated-static
    std::scoped_lock hold(*m);
    total += 2;
}

struct Table {
    int next() {
        std::mutex m{};  // expect: duplicated-static
        std::unique_lock<std::mutex> hold(m);
        static int last;
        return ++last;
    }
};
