// It lies under tests/, but is built as a library and takes its caller's stream.
__constant__ float gain;
__global__ void amplify(float* v) { v[threadIdx.x] *= gain; }

extern "C" void applyGain(float* v, float g, cudaStream_t stream) {
  cudaMemcpyToSymbolAsync(gain, &g, sizeof g, 0, cudaMemcpyHostToDevice, stream);  // expect: copy-then-launch
  amplify<<<1, 32, 0, stream>>>(v);
}
