// A search ends with a kernel running only when the program stops.
#include <cuda_runtime.h>

__constant__ int target;
__global__ void probe(int* found) { found[0] = target; }
bool hasNewWork();
extern volatile bool stopping, paused;

int main() {
    int* found;
    cudaMalloc(&found, sizeof(int));
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    for (int job = 0; !stopping; ++job) {
        cudaMemcpyToSymbol(target, &job, sizeof(job));  // note: copy-then-launch
        bool done = false;
        while (!done) {
            done = hasNewWork();
            cudaStreamSynchronize(stream);
            if (!done) probe<<<1, 1, 0, stream>>>(found);
            if (paused) break;
        }
    }
}
