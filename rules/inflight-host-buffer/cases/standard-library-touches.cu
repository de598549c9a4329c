#include <fstream>
#include <new>
#include <vector>
#include <cuda_runtime.h>

void assigned(std::vector<float>& out, const float* d, cudaStream_t s) {
    float* h;
    cudaMallocHost(&h, 16);
    cudaMemcpyAsync(h, d, 16, cudaMemcpyDeviceToHost, s);
    out.assign(h, h + 4);  // expect: inflight-host-buffer
}

std::vector<float> constructed(const float* d, cudaStream_t s) {
    float* h;
    cudaMallocHost(&h, 16);
    cudaMemcpyAsync(h, d, 16, cudaMemcpyDeviceToHost, s);
    std::vector<float> out(h, h + 4);  // expect: inflight-host-buffer
    return out;
}

void streamed(std::ifstream& file, char* d, cudaStream_t s) {
    char* h;
    cudaMallocHost(&h, 16);
    cudaMemcpyAsync(d, h, 16, cudaMemcpyHostToDevice, s);
    file.read(h, 16);  // expect: inflight-host-buffer
}

struct Header { float gain; };
void placed(Header* d, cudaStream_t s) {
    void* raw;
    cudaMallocHost(&raw, sizeof(Header));
    Header* header = new (raw) Header{};
    cudaMemcpyAsync(d, header, sizeof(Header), cudaMemcpyHostToDevice, s);
    header->gain = 1;  // expect: inflight-host-buffer
}
