// Two elements of one vector are two streams.
#include <vector>
#include <hip/hip_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

void both(float* data, float* sum) {
    std::vector<hipStream_t> streams(2);
    for (auto& stream : streams) hipStreamCreate(&stream);
    hipLaunchKernelGGL(fill, 1, 256, 0, streams[0], data, 1.0f);
    hipLaunchKernelGGL(add, 1, 256, 0, streams[1], data, sum);  // expect: unordered-streams
    hipDeviceSynchronize();
}
