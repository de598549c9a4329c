struct Camera { float fx, fy; };
__constant__ Camera camera;
__global__ void project(float2* p) { p[threadIdx.x].x *= camera.fx; }

template <class T> static void toDevice(T& symbol, const T& value) {
    cudaMemcpyToSymbol(symbol, &value, sizeof(T));
}

void projectAll(const Camera& c, float2* p) {
    toDevice(camera, c);  // expect: copy-then-launch
    project<<<1, 64>>>(p);
}
