#include <sycl/sycl.hpp>

struct Network;
void allocateOnDevice(Network* network);
void launchConversion(const float* from, int count);

struct Network {
    void load(sycl::queue& queue, const float* weights) { queue.memcpy(scratch, weights, 256); }
    void summarise(sycl::queue& queue) { queue.memcpy(summary, scratch, 16); }
    float* scratch;
    float summary[4];
};

Network* create(sycl::queue& queue, const float* weights) {
    Network* network = new Network;
    allocateOnDevice(network);
    network->load(queue, weights);
    launchConversion(network->scratch, 64);
    queue.wait();
    return network;
}

float first(sycl::queue& queue) {
    Network network;
    allocateOnDevice(&network);
    network.summarise(queue);
    float value = network.summary[0];  // expect: inflight-host-buffer
    queue.wait();
    return value;
}
