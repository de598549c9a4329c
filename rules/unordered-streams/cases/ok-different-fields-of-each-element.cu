// Each kernel keeps to its own field of the elements.
struct P { float pos, vel; };
__global__ void kp(P* p) { p[threadIdx.x].pos = 1; }
__global__ void kv(P* p) { p[threadIdx.x].vel = 1; }
void go(P* p) { cudaStream_t a, b; cudaStreamCreate(&a); cudaStreamCreate(&b); kp<<<1, 64, 0, a>>>(p); kv<<<1, 64, 0, b>>>(p); cudaDeviceSynchronize(); }
