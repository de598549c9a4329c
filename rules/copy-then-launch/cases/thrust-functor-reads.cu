#include <thrust/device_vector.h>
#include <thrust/transform.h>
__constant__ float poly[3];
struct Evaluate {
    __device__ float operator()(float x) const { return poly[0] + x * (poly[1] + x * poly[2]); }
};

void evaluate(const float* c, thrust::device_vector<float>& v) {
    cudaMemcpyToSymbol(poly, c, sizeof poly);  // expect: copy-then-launch
    thrust::transform(v.begin(), v.end(), v.begin(), Evaluate{});
}
