// Both pointers name the field `stream`, but of two objects.
__constant__ float gain;
__global__ void amplify(float* v) { v[threadIdx.x] *= gain; }

struct Channel {
  cudaStream_t stream;
};

static void run(const cudaStream_t* stream, float* v, float g) {
  cudaMemcpyToSymbolAsync(gain, &g, sizeof g, 0, cudaMemcpyHostToDevice, *stream);  // expect: copy-then-launch
  amplify<<<1, 32, 0, *stream>>>(v);
}

int main() {
  Channel left, right;
  cudaStreamCreateWithFlags(&left.stream, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&right.stream, cudaStreamNonBlocking);
  float *a, *b;
  cudaMalloc(&a, 128);
  cudaMalloc(&b, 128);
  run(&left.stream, a, 2.0f);
  run(&right.stream, b, 3.0f);
  cudaDeviceSynchronize();
}
