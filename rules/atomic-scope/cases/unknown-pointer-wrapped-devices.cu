#include <cstdlib>
#define CU(name, ...) do { if (cuda##name(__VA_ARGS__) != cudaSuccess) std::abort(); } while (0)
__global__ void lowest(int* best, int base) { atomicMin(best, base + (int)threadIdx.x); }  // expect: atomic-scope
static void useGpu(int g) { CU(SetDevice, g); }
static void launchOn(int g, int* best) {
    useGpu(g);
    lowest<<<4, 64>>>(best, g);
}

void searchAll(int* best, int gpus) {
    for (int g = 0; g < gpus; ++g) launchOn(g, best);
}
