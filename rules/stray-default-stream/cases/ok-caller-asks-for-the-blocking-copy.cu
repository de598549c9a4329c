// The stream is for the asynchronous form only, and the caller picks the form.
void download(float* host, const float* device, size_t bytes, bool async, cudaStream_t stream) {
    if (async)
        cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream);
    else
        cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost);
}

static void clearNow(float* device, size_t bytes) { cudaMemset(device, 0, bytes); }

void clear(float* device, size_t bytes, bool async, cudaStream_t stream) {
    if (!async) return clearNow(device, bytes);
    cudaMemsetAsync(device, 0, bytes, stream);
}
