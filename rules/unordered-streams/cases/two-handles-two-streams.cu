// Each handle makes a stream of its own, and the two helpers share a buffer.
#include <cuda_runtime.h>

__global__ void fill(float* out, float value) { out[threadIdx.x] = value; }
__global__ void add(const float* in, float* out) { out[threadIdx.x] += in[threadIdx.x]; }

struct Worker { cudaStream_t stream; };

static void workerInit(Worker* worker) { cudaStreamCreate(&worker->stream); }
static void produce(Worker* worker, float* data) { fill<<<1, 256, 0, worker->stream>>>(data, 1.0f); }
static void consume(Worker* worker, const float* data, float* sum) { add<<<1, 256, 0, worker->stream>>>(data, sum); }

void run(float* data, float* sum) {
    Worker first, second;
    workerInit(&first);
    workerInit(&second);
    produce(&first, data);
    consume(&second, data, sum);  // expect: unordered-streams
    cudaDeviceSynchronize();
}
