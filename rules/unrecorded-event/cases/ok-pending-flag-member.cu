__global__ void produce(int* v) { *v = 1; }
__global__ void consume(const int* v, int* out) { *out = *v; }

class Job {
    cudaEvent_t e_;
    bool pending_ = false;
public:
    Job() { cudaEventCreate(&e_); }
    void start(int* v, cudaStream_t a) {
        produce<<<1, 1, 0, a>>>(v);
        cudaEventRecord(e_, a);
        pending_ = true;
    }
    void read(int* v, int* out, cudaStream_t b) {
        if (pending_) cudaStreamWaitEvent(b, e_, 0);
        consume<<<1, 1, 0, b>>>(v, out);
    }
};
