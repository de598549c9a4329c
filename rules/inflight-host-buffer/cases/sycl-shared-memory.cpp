#include <sycl/sycl.hpp>

int early(sycl::queue& queue) {
    int* cells = sycl::malloc_shared<int>(64, queue);
    queue.parallel_for(64, [=](sycl::id<1> i) { cells[i] = 1; });
    return cells[0];  // expect: inflight-host-buffer
}

int waited(sycl::queue& queue) {
    int* cells = sycl::malloc_shared<int>(64, queue);
    queue.submit([&](sycl::handler& h) { h.parallel_for(64, [=](sycl::id<1> i) { cells[i] = 1; }); }).wait();
    const int first = cells[0];
    sycl::free(cells, queue);
    return first;
}
