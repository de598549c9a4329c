// The plain read only starts the loop: both sides add atomically.
__device__ void addD(double* a, double v) { auto* p = (unsigned long long*)a; unsigned long long old = *p, as; do { as = old; old = atomicCAS(p, as, __double_as_longlong(v + __longlong_as_double(as))); } while (as != old); }
__global__ void k(const double* y, double* t) { addD(t, y[threadIdx.x]); }
void go(double* y, double* z, double* t) { cudaStream_t a, b; cudaStreamCreate(&a); cudaStreamCreate(&b); k<<<1, 64, 0, a>>>(y, t); k<<<1, 64, 0, b>>>(z, t); cudaDeviceSynchronize(); }
