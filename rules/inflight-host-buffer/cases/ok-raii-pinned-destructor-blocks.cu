template <class T> class Pinned {
    T* p_;
public:
    explicit Pinned(int n) { cudaMallocHost(&p_, n * sizeof(T)); }
    ~Pinned() { cudaFreeHost(p_); }
    T* get() { return p_; }
};
void send(int* d, cudaStream_t s) {
    Pinned<int> h(1);
    h.get()[0] = 1;
    cudaMemcpyAsync(d, h.get(), 4, cudaMemcpyHostToDevice, s);
}
