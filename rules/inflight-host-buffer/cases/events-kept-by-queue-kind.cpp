#include <sycl/sycl.hpp>
#include <vector>

enum class Kind { outOfOrder, inOrder };

class Device {
public:
    virtual void send(void* to, const void* from, size_t bytes) = 0;
    virtual void waitAll() = 0;
};

class SyclDevice : public Device {
public:
    void keep(const sycl::event& event) {
        if (kind == Kind::inOrder) last = event;
        else events.push_back(event);
    }
    void send(void* to, const void* from, size_t bytes) override { keep(queue->memcpy(to, from, bytes)); }
    void waitAll() override {
        if (kind == Kind::inOrder) {
            last.wait_and_throw();
            last = sycl::event();
        } else {
            sycl::event::wait_and_throw(events);
            events.clear();
        }
    }

private:
    sycl::queue* queue;
    Kind kind;
    sycl::event last;
    std::vector<sycl::event> events;
};

void upload(Device* device, float* model) {
    float* staged = new float[64];
    device->send(model, staged, 256);
    device->waitAll();
    delete[] staged;
}

void uploadInHaste(Device* device, float* model) {
    float* staged = new float[64];
    device->send(model, staged, 256);
    delete[] staged;  // expect: inflight-host-buffer
}
