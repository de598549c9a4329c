#include <cuda_runtime.h>
#include <mutex>

__constant__ float gain;

__global__ void amplify(float* data) { data[threadIdx.x] *= gain; }

class Amplifier {
 public:
  static Amplifier* create() { return new Amplifier(); }

  void run(float value, float* data) {
    std::lock_guard<std::mutex> hold(mutex_);
    cudaMemcpyToSymbol(gain, &value, sizeof(value));  // expect: copy-then-launch
    amplify<<<1, 256>>>(data);
  }

 private:
  Amplifier() {}

  std::mutex mutex_;
};
