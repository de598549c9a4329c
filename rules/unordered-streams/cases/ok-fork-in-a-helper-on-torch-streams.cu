#include <torch/extension.h>

__global__ void scatter(int* data) { data[0] = 1; }

template <class Stream> static torch::Event mark(const Stream& stream) {
    torch::Event event(torch::kCUDA);
    event.record(stream);
    return event;
}
using Lane = at::cuda::CUDAStream;
static void follow(const Lane& later, const Lane& earlier) { later.unwrap().wait(mark(earlier)); }

struct Exchange {
    Lane side;
    Exchange() : side(at::cuda::getStreamFromPool(true)) {}
    void run(torch::Tensor data);
};

void Exchange::run(torch::Tensor data) {
    auto current = at::cuda::getCurrentCUDAStream();
    follow(side, current);
    scatter<<<1, 1, 0, side>>>(data.data_ptr<int>());
    follow(current, side);
}
