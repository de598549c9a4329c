// A loop that launches the kernel does not poll its flag: the test runs before the kernel has.
__managed__ int changed;
__global__ void relax(int* d) { if (d[threadIdx.x] > 0) { d[threadIdx.x]--; changed = 1; } }
void solve(int* d) {
    do {
        changed = 0;
        relax<<<1, 64>>>(d);
    } while (changed);  // expect: inflight-host-buffer
}
