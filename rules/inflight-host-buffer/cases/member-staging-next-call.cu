class Uploader {
    int* h_;
    cudaStream_t s_;
public:
    Uploader() { cudaMallocHost(&h_, 4); cudaStreamCreate(&s_); }
    ~Uploader() { cudaFreeHost(h_); }
    void push(int* d, int value) {
        *h_ = value;  // expect: inflight-host-buffer
        cudaMemcpyAsync(d, h_, 4, cudaMemcpyHostToDevice, s_);
    }
};
