#include <memory>

std::shared_ptr<CUevent_st> cachedEvent();
template <class T> class Product {
public:
    Product() : event_(cachedEvent()) {}
    void transfer(T* to, const T* from, cudaStream_t s) { cudaMemcpyAsync(to, from, sizeof(T), cudaMemcpyDeviceToDevice, s); }
    void use(cudaStream_t s) { cudaStreamWaitEvent(s, event_.get(), 0); }  // expect: unrecorded-event
private:
    std::shared_ptr<CUevent_st> event_;
};
template class Product<float>;
