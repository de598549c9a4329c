__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

void run(int* v, int* out, cudaStream_t a, cudaStream_t b) {
    cudaEvent_t e;
    cudaEventCreateWithFlags(&e, cudaEventDisableTiming);
    cudaLaunchAttribute attr = {};
    attr.id = cudaLaunchAttributeProgrammaticEvent;
    attr.val.programmaticEvent.event = e;
    cudaLaunchConfig_t config = {dim3(1), dim3(1), 0, a, &attr, 1};
    cudaLaunchKernelEx(&config, produce, v);
    cudaStreamWaitEvent(b, e, 0);
}
