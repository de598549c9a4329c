#include <cub/cub.cuh>
__constant__ int cutoff;
struct Above {
    __device__ bool operator()(int x) const { return x > cutoff; }
};

void keepAbove(int c, void* tmp, size_t bytes, const int* in, int* out, int* kept, int n, cudaStream_t s) {
    Above predicate;
    cudaMemcpyToSymbolAsync(cutoff, &c, sizeof c, 0, cudaMemcpyHostToDevice, s);  // expect: copy-then-launch
    cub::DeviceSelect::If(tmp, bytes, in, out, kept, n, predicate, s);
}
