#define CU(name, ...) (void)cuda##name(__VA_ARGS__)
__global__ void count(int* total) { atomicAdd(total, 1); }
static void finish() { CU(DeviceSynchronize); }

int main() {
    int* total;
    cudaMallocManaged(&total, sizeof(int));
    for (int g = 0; g < 2; ++g) {
        CU(SetDevice, g);
        count<<<8, 64>>>(total);
        finish();
    }
}
