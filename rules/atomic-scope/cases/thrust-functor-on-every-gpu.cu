// The atomic is in a functor that Thrust runs without waiting.
#include <thrust/for_each.h>
#include <thrust/execution_policy.h>
struct Tally { int* bins; __device__ void operator()(int x) const { atomicAdd(bins + x, 1); } };  // expect: atomic-scope
void run(int** v, int n, int gpus, cudaStream_t* s) {
    int* bins; cudaMallocManaged(&bins, 1024);
    for (int g = 0; g < gpus; g++) { cudaSetDevice(g); thrust::for_each(thrust::cuda::par_nosync.on(s[g]), v[g], v[g] + n, Tally{bins}); }
}
