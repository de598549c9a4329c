// PyTorch's device-generic event is recorded before the work that it should cover.
#include <torch/extension.h>

__global__ void produce(int* data) { data[0] = 1; }
__global__ void consume(const int* data, int* out) { out[0] = data[0]; }

void run(int* data, int* out) {
    auto first = at::cuda::getStreamFromPool(), second = at::cuda::getStreamFromPool();
    c10::Event ready(c10::kCUDA);
    ready.record(first);
    produce<<<1, 1, 0, first>>>(data);
    second.unwrap().wait(ready);  // expect: unrecorded-event
    consume<<<1, 1, 0, second>>>(data, out);
}
