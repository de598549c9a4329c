// The wrapper's malloc is for its own bookkeeping. What it returns is pinned.
#include <cstdlib>

struct Entry {
  void* block;
  Entry* next;
};
static Entry* entries;

static void* allocatePinned(size_t bytes) {
  void* block;
  cudaMallocHost(&block, bytes);
  Entry* entry = (Entry*)malloc(sizeof(Entry));
  *entry = {block, entries};
  entries = entry;
  return block;
}

void upload(float* device, cudaStream_t stream) {
  float* staging = (float*)allocatePinned(1024);
  cudaMemcpyAsync(device, staging, 1024, cudaMemcpyHostToDevice, stream);
  staging[0] = 1.0f;  // expect: inflight-host-buffer
}
