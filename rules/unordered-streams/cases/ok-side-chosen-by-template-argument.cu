// The template argument picks the end of the array.
template <int Side> __global__ void bc(float* x, int n) { x[Side * (n - 1)] = 0; }
void go(float* x, int n) { cudaStream_t a, b; cudaStreamCreate(&a); cudaStreamCreate(&b); bc<0><<<1, 1, 0, a>>>(x, n); bc<1><<<1, 1, 0, b>>>(x, n); cudaDeviceSynchronize(); }
