#include <mutex>

__device__ double partial[256];

template <typename T>
__global__ void gather(const T* in) {
    partial[threadIdx.x] = in[threadIdx.x];
}

template <typename T>
void reduce(const T* in) {
    static std::mutex reducing;  // expect: duplicated-static
    std::lock_guard<std::mutex> hold(reducing);
    gather<<<1, 256>>>(in);
    cudaDeviceSynchronize();
}

template void reduce<float>(const float*);
template void reduce<double>(const double*);
