// The launch records the event that its attribute names.
__global__ void k(float* x) { x[threadIdx.x] += 1; }
void go(float* x, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e; cudaEventCreateWithFlags(&e, cudaEventDisableTiming);
    cudaLaunchAttribute at[1]; at[0].id = cudaLaunchAttributeProgrammaticEvent; at[0].val.programmaticEvent.event = e;
    cudaLaunchConfig_t c = {}; c.stream = a; c.attrs = at; c.numAttrs = 1;
    cudaLaunchKernelEx(&c, k, x);
    cudaStreamWaitEvent(b, e); k<<<1, 64, 0, b>>>(x);
}
