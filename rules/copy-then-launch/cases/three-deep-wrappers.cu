namespace img { namespace detail {
__constant__ float gammaValue;
__global__ void correct(float* v) { v[threadIdx.x] = powf(v[threadIdx.x], gammaValue); }
static void put(const float* g) { cudaMemcpyToSymbol(gammaValue, g, sizeof *g); }
static void stage(float g) { put(&g); }
static void prepare(float g) { stage(1.0f / g); }
static void enqueue(float* v) { correct<<<1, 64>>>(v); }
static void dispatch(float* v) { if (v) enqueue(v); }
} }
namespace d = img::detail;

void gammaCorrect(float g, float* v) {
    d::prepare(g);  // expect: copy-then-launch
    d::dispatch(v);
}
