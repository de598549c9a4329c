// The first upload may carry torn bytes, but the same stream replaces all of it before a kernel looks.
struct Slice { int offset, length; };
__global__ void unpack(const Slice* slices, int* out) { out[threadIdx.x] = slices[threadIdx.x].length; }

void parse(const int* lengths, Slice* onDevice, int* out, cudaStream_t stream) {
    Slice* slices;
    cudaMallocHost(&slices, 32 * sizeof(Slice));
    for (int i = 0; i < 32; ++i) slices[i].offset = 64 * i;
    cudaMemcpyAsync(onDevice, slices, 32 * sizeof(Slice), cudaMemcpyHostToDevice, stream);
    for (int i = 0; i < 32; ++i) slices[i].length = lengths[i];  // note: inflight-host-buffer
    cudaMemcpyAsync(onDevice, slices, 32 * sizeof(Slice), cudaMemcpyHostToDevice, stream);
    unpack<<<1, 32, 0, stream>>>(onDevice, out);
    cudaStreamSynchronize(stream);
    cudaFreeHost(slices);
}
