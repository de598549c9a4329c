// The view is assigned anew, but it still leads to the memory that the copy reads.
struct View {
    float* data;
    int size;
};

class Uploader {
    View view_;
    cudaStream_t stream_;

public:
    Uploader() { cudaMallocHost(&view_.data, 4096); }
    void send(float* device, int size) {
        cudaMemcpyAsync(device, view_.data, 4 * view_.size, cudaMemcpyHostToDevice, stream_);
        view_ = View{view_.data, size};
        view_.data[0] = 0;  // expect: inflight-host-buffer
    }
    void sendBraced(float* device, int size) {
        cudaMemcpyAsync(device, view_.data, 4 * view_.size, cudaMemcpyHostToDevice, stream_);
        view_ = {view_.data, size};
        view_.data[0] = 0;  // expect: inflight-host-buffer
    }
};
