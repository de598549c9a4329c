#include <thread>
__constant__ int level;
__global__ void fill(int* v) { *v = level; }
static void run(int l, int* v) {
    cudaMemcpyToSymbol(level, &l, sizeof l);
    fill<<<1, 1>>>(v);
}

int main() {
    int* v;
    cudaMalloc(&v, 2 * sizeof(int));
    std::thread first(run, 1, v);
    first.join();
    run(2, v + 1);
}
