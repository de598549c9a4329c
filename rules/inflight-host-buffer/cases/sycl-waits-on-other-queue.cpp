#include <sycl/sycl.hpp>

int fetch(const int* d, sycl::context context, sycl::device device) {
    sycl::queue copies(context, device), compute(context, device);
    int value = 0;
    copies.memcpy(&value, d, sizeof value);
    compute.wait();
    int result = value + 1;  // expect: inflight-host-buffer
    copies.wait();
    return result;
}
