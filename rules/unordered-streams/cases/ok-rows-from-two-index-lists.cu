// Each launch writes the rows that its own list names.
__global__ void rows(float* y, const int* which) { y[which[blockIdx.x]] = 1; }
void go(float* y, const int* small, const int* large) { cudaStream_t a, b; cudaStreamCreate(&a); cudaStreamCreate(&b); rows<<<9, 1, 0, a>>>(y, small); rows<<<9, 1, 0, b>>>(y, large); cudaDeviceSynchronize(); }
