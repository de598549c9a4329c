#include <cuda_runtime.h>
#include <thrust/device_ptr.h>
#include <thrust/extrema.h>
#include <thrust/reduce.h>
#include <thrust/tuple.h>

int clipped(const int* source, thrust::tuple<int, int> range) {
    int* value;
    cudaMallocHost(&value, sizeof(int));
    cudaMemcpyAsync(value, source, sizeof(int), cudaMemcpyDeviceToHost, 0);
    int low = thrust::max(thrust::get<0>(range), 0);
    return low + *value;  // expect: inflight-host-buffer
}

int summed(int* source) {
    int* value;
    cudaMallocHost(&value, sizeof(int));
    cudaMemcpyAsync(value, source, sizeof(int), cudaMemcpyDeviceToHost, 0);
    thrust::device_ptr<int> first(source);
    int sum = thrust::reduce(first, first + 64, 0, thrust::plus<int>());
    return sum + *value;
}
