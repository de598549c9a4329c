#include <vector>

static std::vector<void*> freeList;
static void CUDART_CB recycle(void* p) { freeList.push_back(p); }
void send(int* d, cudaStream_t s) {
    int* h;
    cudaMallocHost(&h, 256);
    h[0] = 1;
    cudaMemcpyAsync(d, h, 256, cudaMemcpyHostToDevice, s);
    cudaLaunchHostFunc(s, recycle, h);
}
