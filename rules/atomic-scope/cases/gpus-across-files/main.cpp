#include <cuda_runtime.h>
void launchTally(int* total);
int main() {
    int* total;
    cudaMallocManaged(&total, sizeof(int));
    for (int g = 0; g < 2; ++g) {
        cudaSetDevice(g);
        launchTally(total);
    }
}
