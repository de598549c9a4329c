#include <future>
__constant__ int level;
__global__ void fill(int* v) { *v = level; }
static void run(int l, int* v) {
    cudaMemcpyToSymbol(level, &l, sizeof l);  // expect: copy-then-launch
    fill<<<1, 1>>>(v);
}

int main() {
    int* v;
    cudaMalloc(&v, 2 * sizeof(int));
    auto other = std::async(std::launch::async, [=] { run(1, v); });
    run(2, v + 1);
    other.get();
}
