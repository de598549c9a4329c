#include <cuda_runtime.h>
#include <mutex>
#include <thrust/device_ptr.h>
#include <thrust/functional.h>
#include <thrust/transform_reduce.h>

__constant__ float centre;
std::mutex centreLock;

struct Distance {
    template <typename T>
    struct Of {
        __device__ T operator()(T value) const { return fabsf(value - centre); }
    };
};

template <typename Measure>
float total(float* values, int count) {
    thrust::device_ptr<float> first(values);
    return thrust::transform_reduce(first, first + count, typename Measure::template Of<float>(), 0.0f, thrust::plus<float>());
}

float spread(float* values, int count, float around) {
    std::lock_guard<std::mutex> guard(centreLock);
    cudaMemcpyToSymbol(centre, &around, sizeof(around));  // note: copy-then-launch
    return total<Distance>(values, count);
}
