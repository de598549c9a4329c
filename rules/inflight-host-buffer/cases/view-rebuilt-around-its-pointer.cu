// A new view of the same pointer is the same memory.
struct View {
  View(float* data, int size) : data(data), size(size) {}
  float* data;
  int size;
};

void upload(float* device, cudaStream_t stream) {
  float* pinned;
  cudaMallocHost(&pinned, 1024);
  View view(pinned, 256);
  cudaMemcpyAsync(device, view.data, 1024, cudaMemcpyHostToDevice, stream);
  view = View(view.data, 128);
  view.data[0] = 1.0f;  // expect: inflight-host-buffer
}
