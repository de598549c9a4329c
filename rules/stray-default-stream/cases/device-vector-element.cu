// Thrust fetches the element on the default stream.
#include <thrust/device_vector.h>
__global__ void cnt(int* k) { atomicAdd(k, 1); }
int count(thrust::device_vector<int>& v, cudaStream_t s) {
    cnt<<<1, 64, 0, s>>>(thrust::raw_pointer_cast(v.data()));
    return v[0];  // expect: stray-default-stream
}
