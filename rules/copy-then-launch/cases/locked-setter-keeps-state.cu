// No lock repairs per-object state that is kept in a symbol.
#include <mutex>
static std::mutex lock;
__constant__ float c_rate;
__global__ void learn(float* v) { v[threadIdx.x] *= c_rate; }
class Model {
public:
    void setRate(float r);
    void update(float* v);
};
void Model::setRate(float r) {
    std::lock_guard<std::mutex> guard(lock);
    cudaMemcpyToSymbol(c_rate, &r, sizeof r);  // expect: copy-then-launch
}
void Model::update(float* v) {
    std::lock_guard<std::mutex> guard(lock);
    learn<<<1, 64>>>(v);
}
