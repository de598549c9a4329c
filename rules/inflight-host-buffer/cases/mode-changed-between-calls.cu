// The wait is for the mode of this call. The copy that is still running was made in the mode of the last.
class Uploader {
 public:
  Uploader() {
    cudaMallocHost(&staging_, 1024);
    cudaStreamCreate(&stream_);
  }
  void setAsync(bool async) { async_ = async; }
  void send(float* device, float value) {
    if (async_) cudaStreamSynchronize(stream_);
    staging_[0] = value;
    if (async_)
      cudaMemcpyAsync(device, staging_, 1024, cudaMemcpyHostToDevice, stream_);
    else
      cudaMemcpy(device, staging_, 1024, cudaMemcpyHostToDevice);
  }

 private:
  float* staging_;
  cudaStream_t stream_;
  bool async_ = true;
};

void sendTwice(float* a, float* b) {
  Uploader uploader;
  uploader.send(a, 1.0f);
  uploader.setAsync(false);
  uploader.send(b, 2.0f);  // expect: inflight-host-buffer
}
