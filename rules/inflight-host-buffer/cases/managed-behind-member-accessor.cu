// The kernel gets the managed memory through the accessor of a member.
template <class T> struct Um { explicit Um(size_t n) { cudaMallocManaged(&p, n * sizeof(T)); } operator T*() const { return p; } T* get() const { return p; } private: T* p; };
__global__ void step(float* x) { x[threadIdx.x] += 1; }
class Sim { public: Sim() : x_(64) {}
  void advance() { step<<<1, 64>>>(x_.get()); }
  float probe() const { return x_.get()[0]; }
private: Um<float> x_; };
float run(Sim& s) { s.advance();
  return s.probe();  // expect: inflight-host-buffer
}
