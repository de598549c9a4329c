extern "C" void codec_decode(void* into, cudaEvent_t done);

class Reader {
public:
    Reader() { cudaEventCreate(&done_); }
    void start(void* into) { codec_decode(into, handle()); }
    void finish() { cudaEventSynchronize(done_); }
private:
    cudaEvent_t handle() const { return done_; }
    cudaEvent_t done_;
};
