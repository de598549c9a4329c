// The kernel changes the counters, and the host reads only the table that points to them.
#include <thrust/device_vector.h>

__global__ void insert(int** counters, int which) { atomicAdd(counters[which], 1); }

int* add(thrust::device_vector<int*>& counters, int which, cudaStream_t stream) {
    insert<<<1, 64, 0, stream>>>(thrust::raw_pointer_cast(counters.data()), which);
    return counters[which];
}
