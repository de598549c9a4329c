class Encoder {
    cudaEvent_t done_;
public:
    Encoder() { cudaEventCreate(&done_); }
    void submit(cudaStream_t s) { cudaEventRecord(done_, s); }
    void finish() { cudaEventSynchronize(done_); }
};
class Decoder {
    cudaEvent_t done_;
public:
    Decoder() { cudaEventCreate(&done_); }
    void submit(int* v, cudaStream_t s) { cudaMemsetAsync(v, 0, 4, s); }
    void finish() { cudaEventSynchronize(done_); }  // expect: unrecorded-event
};
