#include <future>
__constant__ int level;
__global__ void fill(int* v) { *v = level; }
extern "C" void setLevel(int l) { cudaMemcpyToSymbol(level, &l, sizeof l); }
static void run(int* v) { fill<<<1, 1>>>(v); }

int main(int argc, char**) {
    int* v;
    cudaMalloc(&v, 2 * sizeof(int));
    setLevel(argc);
    auto a = std::async(std::launch::async, run, v);
    auto b = std::async(std::launch::async, run, v + 1);
    a.get();
    b.get();
}
