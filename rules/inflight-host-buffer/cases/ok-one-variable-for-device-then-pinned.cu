// `block` is device memory while it is filled, and pinned memory only afterwards.
struct Planes {
    float* onDevice;
    float* onHost;
};

void prepare(Planes* planes, cudaStream_t stream) {
    float* block;
    cudaMalloc(&block, 1024);
    cudaMemsetAsync(block, 0, 1024, stream);
    planes->onDevice = block;
    cudaMallocHost(&block, 1024);
    planes->onHost = block;
}

float* takeDevicePlane(Planes* planes) {
    float* plane = planes->onDevice;
    planes->onDevice = nullptr;
    return plane;
}
