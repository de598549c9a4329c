// The device that was saved and restored need not be device 0, on which the wait is made.
void upload(float* device, float value, cudaStream_t stream) {
  float* staging;
  cudaMallocHost(&staging, 1024);
  int saved;
  cudaGetDevice(&saved);
  cudaSetDevice(saved);
  cudaMemcpyAsync(device, staging, 1024, cudaMemcpyHostToDevice, stream);
  cudaSetDevice(0);
  cudaDeviceSynchronize();
  cudaSetDevice(saved);
  staging[0] = value;  // miss: inflight-host-buffer
}
