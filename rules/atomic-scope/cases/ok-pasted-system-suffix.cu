#define ATOMIC(op, scope, ...) atomic##op##_##scope(__VA_ARGS__)
__global__ void count(int* total) { ATOMIC(Add, system, total, 1); }

int main() {
    int* total;
    cudaMallocManaged(&total, sizeof(int));
    for (int g = 0; g < 2; ++g) {
        cudaSetDevice(g);
        count<<<8, 64>>>(total);
    }
}
