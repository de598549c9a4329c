#include <thread>
__constant__ int owner;
__global__ void stamp(int* v) { *v = owner; }
struct Worker {
    int id;
    int* out;
    void run() {
        cudaMemcpyToSymbol(owner, &id, sizeof id);  // expect: copy-then-launch
        stamp<<<1, 1>>>(out);
    }
};

int main() {
    int* v;
    cudaMalloc(&v, 2 * sizeof(int));
    Worker a{1, v}, b{2, v + 1};
    std::thread first(&Worker::run, &a), second(&Worker::run, &b);
    first.join();
    second.join();
}
