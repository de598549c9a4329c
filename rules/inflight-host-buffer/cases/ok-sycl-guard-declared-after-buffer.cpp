#include <vector>
#include <sycl/sycl.hpp>

struct Drain {
    sycl::queue& q;
    ~Drain() { q.wait(); }
};
bool setOffsets(sycl::queue* q, int* d, int n) {
    std::vector<int> offsets(n, 8);
    Drain drain{*q};
    q->copy(offsets.data(), d, n);
    if (n < 8) {
        return false;
    }
    q->single_task([=] { d[0] = 0; });
    return true;
}
