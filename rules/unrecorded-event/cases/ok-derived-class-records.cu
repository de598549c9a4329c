class Stage {
public:
    Stage() { cudaEventCreate(&done_); }
    void finish() { cudaEventSynchronize(done_); }
protected:
    cudaEvent_t done_;
};
class Clear : public Stage {
public:
    void start(int* v, cudaStream_t s) {
        cudaMemsetAsync(v, 0, 4, s);
        cudaEventRecord(this->done_, s);
    }
};
