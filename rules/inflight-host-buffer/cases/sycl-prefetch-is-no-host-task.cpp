// A prefetch that follows the upload tells the host nothing, and the wait is for another command.
#include <sycl/sycl.hpp>

void uploadWeights(float* device, float* shared, size_t n) {
    sycl::queue queue;
    float* weights = new float[n]();
    sycl::event sent = queue.memcpy(device, weights, n * sizeof(float));
    queue.prefetch(shared, n * sizeof(float), sent);
    queue.memset(shared, 0, n * sizeof(float)).wait();
    delete[] weights;  // expect: inflight-host-buffer
}
