// The result passes through one static cell on its way to the host.
#include <cub/cub.cuh>
float total(const float* in, int n, void* temp, size_t bytes, cudaStream_t stream) {
    static float* cell = nullptr;
    if (cell == nullptr) cudaMalloc(&cell, sizeof(float));
    float sum;
    cub::DeviceReduce::Sum(temp, bytes, in, cell, n, stream);  // expect: shared-scratch
    cudaMemcpyAsync(&sum, cell, sizeof sum, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    return sum;
}
