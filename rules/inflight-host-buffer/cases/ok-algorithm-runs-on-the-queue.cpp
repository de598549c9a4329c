#include <oneapi/dpl/algorithm>
#include <sycl/sycl.hpp>

void sorted(sycl::queue& queue, const int* given, size_t count) {
    auto policy = oneapi::dpl::execution::make_device_policy(queue);
    int* values = sycl::malloc_shared<int>(count, queue);
    sycl::event copied = queue.memcpy(values, given, count * sizeof(int));
    queue.ext_oneapi_submit_barrier({copied});
    oneapi::dpl::radix_sort(policy, values, values + count);
    queue.wait();
}
