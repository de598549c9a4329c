#include <cuda_runtime.h>
#include <omp.h>

struct View {
    int* slots;
};
struct Gpu {
    int device;
    int* slots;
};
int currentGpu();
void readRank(int* rank);

__global__ void insert(View view) { atomicAdd(view.slots, 1); }
__global__ void insertShared(View view) {
    atomicAdd(view.slots, 1);  // expect: atomic-scope
}

void fill(Gpu* gpus) {
#pragma omp parallel
    {
        int id = 0;
        readRank(&id);
        cudaSetDevice(currentGpu());
        View view{gpus[id].slots};
        insert<<<4, 64>>>(view);
    }
}

void fillFirst(Gpu* gpus) {
#pragma omp parallel
    {
        cudaSetDevice(omp_get_thread_num());
        View view{gpus[0].slots};
        insertShared<<<4, 64>>>(view);
    }
}
