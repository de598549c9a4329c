#include <cuda/atomic>
__global__ void vote(int* votes) {
    cuda::atomic_ref<int, cuda::thread_scope_device> ref(*votes);  // expect: atomic-scope
    ref.fetch_add(1);
}
class Poll {
    int* votes_;
public:
    Poll() { cudaMallocManaged(&votes_, sizeof(int)); }
    void run(int gpus);
};
void Poll::run(int gpus) {
    for (int g = 0; g < gpus; ++g) {
        cudaSetDevice(g);
        vote<<<4, 64>>>(votes_);
    }
}
