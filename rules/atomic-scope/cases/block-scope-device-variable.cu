__device__ unsigned nextTicket;

__global__ void take(unsigned* tickets) {
    if (threadIdx.x != 0) return;
    tickets[blockIdx.x] = atomicInc_block(&nextTicket, 1000u);  // expect: atomic-scope
}

void handOut(unsigned* tickets) {
    void* args[] = {&tickets};
    cudaLaunchKernel((const void*)take, dim3(16), dim3(32), args, 0, nullptr);
}
