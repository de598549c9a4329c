#include <sycl/sycl.hpp>
#include <cstdlib>

void send(sycl::queue& q, int* d) {
    int* h = static_cast<int*>(std::calloc(64, 4));
    q.copy(h, d, 64);
    q.ext_oneapi_submit_barrier().wait();
    std::free(h);
}
