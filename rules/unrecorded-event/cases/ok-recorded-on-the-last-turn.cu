// The loop cannot end before the turn that records.
__global__ void k(float* x) { x[threadIdx.x] += 1; }
void go(float* x, int n, cudaStream_t a, cudaStream_t b) { cudaEvent_t e; cudaEventCreate(&e); for (int i = 0; i < n; i++) { k<<<1, 64, 0, a>>>(x); if (i == n - 1) cudaEventRecord(e, a); } cudaStreamWaitEvent(b, e); k<<<1, 64, 0, b>>>(x); }
