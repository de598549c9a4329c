#include <pthread.h>
struct Job { int key; int* out; };
__constant__ int key;
__global__ void mix(int* v) { *v ^= key; }
static void* worker(void* arg) {
    Job* job = (Job*)arg;
    cudaMemcpyToSymbol(key, &job->key, sizeof(int));  // expect: copy-then-launch
    mix<<<1, 1>>>(job->out);
    return nullptr;
}

int main() {
    pthread_t ids[2];
    Job jobs[2] = {{1, nullptr}, {2, nullptr}};
    for (int i = 0; i < 2; ++i) cudaMalloc(&jobs[i].out, sizeof(int));
    for (int i = 0; i < 2; ++i) pthread_create(&ids[i], nullptr, worker, &jobs[i]);
    for (int i = 0; i < 2; ++i) pthread_join(ids[i], nullptr);
}
