// One kernel resets the counter, and the next hands out its numbers.
__device__ unsigned nextSlot;
__global__ void reset() { nextSlot = 0; }
__global__ void compact(const int* in, int* out) {
    if (in[threadIdx.x]) out[atomicAdd(&nextSlot, 1u)] = in[threadIdx.x];
}
void dropZeros(const int* in, int* out, cudaStream_t stream) {
    reset<<<1, 1, 0, stream>>>();  // expect: shared-scratch
    compact<<<1, 256, 0, stream>>>(in, out);
}
