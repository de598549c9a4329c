// Each kernel writes the rows that its own list names.
__global__ void small(float* y, const int* rows) { int r = rows[threadIdx.x]; y[r] = 1; }
__global__ void large(float* y, const int* rows) { y[rows[blockIdx.x]] = 2; }
void go(float* y, int* s, int* l) { cudaStream_t a, b; cudaStreamCreate(&a); cudaStreamCreate(&b); small<<<1, 64, 0, a>>>(y, s); large<<<9, 1, 0, b>>>(y, l); cudaDeviceSynchronize(); }
