#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

long total;
void runOnPool(std::mutex* lock);
void report(int value);

void captured() {
    std::mutex m;
    auto work = [&] {
        std::lock_guard<std::mutex> hold(m);
        ++total;
    };
    std::thread other(work);
    work();
    other.join();
}

static void worker(std::mutex& m) {
    std::lock_guard<std::mutex> hold(m);
    ++total;
}

void passed() {
    std::mutex m;
    std::thread other(worker, std::ref(m));
    worker(m);
    other.join();
}

void sharedByTeam() {
    std::mutex m;
#pragma omp parallel for
    for (int i = 0; i < 8; i++) {
        std::lock_guard<std::mutex> hold(m);
        total += i;
    }
}

struct Job {
    std::mutex* lock;
};
void submit(Job* job);

void inJob() {
    std::mutex m;
    Job job = {&m};
    submit(&job);
    std::lock_guard<std::mutex> hold(m);
    ++total;
}

void givenAway() {
    std::mutex m;
    runOnPool(&m);
    std::lock_guard<std::mutex> hold(m);
    ++total;
}

void sleeps() {
    std::mutex m;
    std::condition_variable never;
    std::unique_lock<std::mutex> hold(m);
    never.wait_for(hold, std::chrono::seconds(1));
    report(1);
}

int guardsItsArgument(int* value) {
    std::mutex m;
    std::lock_guard<std::mutex> hold(m);
    return ++*value;
}
