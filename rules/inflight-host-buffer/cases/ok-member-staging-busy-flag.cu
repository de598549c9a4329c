class Uploader {
    int* h_;
    cudaStream_t s_;
    bool busy_ = false;
public:
    Uploader() { cudaMallocHost(&h_, 4); cudaStreamCreate(&s_); }
    void push(int* d, int value) {
        if (busy_) cudaStreamSynchronize(s_);
        *h_ = value;
        cudaMemcpyAsync(d, h_, 4, cudaMemcpyHostToDevice, s_);
        busy_ = true;
    }
};
