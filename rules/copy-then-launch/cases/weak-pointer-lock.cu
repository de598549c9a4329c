#include <memory>

__constant__ int row;
__global__ void label(int* v) { v[threadIdx.x] = row; }

static std::weak_ptr<int> owner;

void labelRow(int r, int* v) {
    auto alive = owner.lock();
    cudaMemcpyToSymbol(row, &r, sizeof r);  // expect: copy-then-launch
    label<<<1, 64>>>(v);
}
