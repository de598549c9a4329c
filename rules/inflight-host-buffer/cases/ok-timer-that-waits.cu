// Whether the timer waits was decided where it was made.
__global__ void advance(bool* stale) { *stale = true; }

struct Timer {
  bool waits = false;
  void pause() {
    if (waits) cudaDeviceSynchronize();
  }
};

class Backend {
 public:
  explicit Backend(Timer* timer) : timer_(timer) { cudaMallocHost(&stale_, sizeof(bool)); }
  bool step() {
    advance<<<1, 1>>>(stale_);
    timer_->pause();
    return stale_[0];  // note: inflight-host-buffer
  }

 private:
  Timer* timer_;
  bool* stale_;
};
