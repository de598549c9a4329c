// Both calls go to the same class, and each class waits for its own download before it reads.
struct Reader {
    virtual void fetch() = 0;
    virtual float first() = 0;
    float next() {
        fetch();
        return first();
    }
    Reader() { cudaMallocHost(&staged, 1024); }
    float* staged;
    float* source;
};

struct Eager : Reader {
    Eager() { cudaStreamCreate(&urgent); }
    void fetch() override { cudaMemcpyAsync(staged, source, 1024, cudaMemcpyDeviceToHost, urgent); }
    float first() override {
        cudaStreamSynchronize(urgent);
        return staged[0];
    }
    cudaStream_t urgent;
};

struct Lazy : Reader {
    Lazy() { cudaStreamCreate(&idle); }
    void fetch() override { cudaMemcpyAsync(staged, source, 1024, cudaMemcpyDeviceToHost, idle); }
    float first() override {
        cudaStreamSynchronize(idle);
        return staged[0];
    }
    cudaStream_t idle;
};
