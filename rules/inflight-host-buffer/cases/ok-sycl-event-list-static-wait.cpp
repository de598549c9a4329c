#include <vector>
#include <sycl/sycl.hpp>

float gather(sycl::queue& q, const std::vector<float*>& shards) {
    std::vector<float> parts(shards.size());
    std::vector<sycl::event> pending;
    for (size_t i = 0; i < shards.size(); ++i) {
        pending.push_back(q.copy(shards[i], &parts[i], 1));
    }
    sycl::event::wait_and_throw(pending);
    float sum = 0;
    for (float p : parts) {
        sum += p;
    }
    return sum;
}
