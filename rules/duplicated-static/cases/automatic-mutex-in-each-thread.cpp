#include <mutex>
#include <thread>

long total;

static void work() {
    std::mutex m;  // expect: duplicated-static
    std::lock_guard<std::mutex> hold(m);
    ++total;
}

int main() {
    std::thread a(work), b(work);
    a.join();
    b.join();
#pragma omp parallel for
    for (int i = 0; i < 8; i++) {
        std::mutex turn;  // expect: duplicated-static
        std::lock_guard<std::mutex> hold(turn);
        total += i;
    }
}
