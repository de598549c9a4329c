// The stream is for the asynchronous form only, and the caller picks the form.
void download(float* host, const float* device, size_t bytes, bool async, cudaStream_t stream) {
    if (async)
        cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, stream);
    else
        cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost);
}
