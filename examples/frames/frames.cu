// Brightens frames on one stream, after uploading them on another. It passes, and it is wrong.
//
//   nvcc -g frames.cu -o frames && fencelint shake -- ./frames
#include <chrono>
#include <cstdio>
#include <thread>

constexpr int kPixels = 1024;

__global__ void brighten(const int* in, int* out) { out[threadIdx.x] = in[threadIdx.x] + 100; }

static void playAudio() { std::this_thread::sleep_for(std::chrono::milliseconds(3)); }

int main() {
  int *source, *result, *in, *out;
  cudaMallocHost(&source, kPixels * sizeof(int));
  cudaMallocHost(&result, kPixels * sizeof(int));
  cudaMalloc(&in, kPixels * sizeof(int));
  if (cudaMalloc(&out, kPixels * sizeof(int)) != cudaSuccess) return 2;
  cudaStream_t upload, compute;
  cudaStreamCreate(&upload);
  cudaStreamCreate(&compute);
  cudaEvent_t uploaded;
  cudaEventCreate(&uploaded);

  for (int frame = 1; frame <= 10; ++frame) {
    for (int i = 0; i < kPixels; ++i) source[i] = frame;
    cudaMemcpyAsync(in, source, kPixels * sizeof(int), cudaMemcpyHostToDevice, upload);
    playAudio();

    cudaStreamWaitEvent(compute, uploaded, 0);
    brighten<<<1, kPixels, 0, compute>>>(in, out);
    cudaMemcpyAsync(result, out, kPixels * sizeof(int), cudaMemcpyDeviceToHost, compute);
    cudaDeviceSynchronize();
    if (result[0] != frame + 100) {
      std::printf("frame %d: expected %d, got %d\n", frame, frame + 100, result[0]);
      return 1;
    }
  }
  std::puts("all frames are right");
}
