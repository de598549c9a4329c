// The first algorithm is given the stream and does not wait. The second is given the device policy alone.
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <cuda_runtime.h>

__global__ void scale(float* data, float by) { data[threadIdx.x] *= by; }

float total(float* data, cudaStream_t stream) {
    thrust::sequence(thrust::cuda::par.on(stream), data, data + 256);
    scale<<<1, 256, 0, stream>>>(data, 2.0f);
    return thrust::reduce(thrust::device, data, data + 256);  // expect: stray-default-stream
}
