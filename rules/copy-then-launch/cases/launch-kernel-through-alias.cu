__device__ int threshold;
__global__ void clip(int* v) { v[threadIdx.x] = min(v[threadIdx.x], threshold); }

void clipAll(int limit, int* v) {
    const void* entry = reinterpret_cast<const void*>(&clip);
    void* args[] = {&v};
    int* slot = nullptr;
    cudaGetSymbolAddress(reinterpret_cast<void**>(&slot), threshold);
    int* target = slot;
    cudaMemcpy(target, &limit, sizeof limit, cudaMemcpyHostToDevice);  // expect: copy-then-launch
    cudaLaunchKernel(entry, dim3(1), dim3(64), args, 0, nullptr);
}
