// Two slots give one turn's grace. The third turn refills the first slot.
void withoutWaits(float* device, const float* from, int turns, cudaStream_t stream) {
    float* slots[2];
    for (int i = 0; i < 2; ++i) cudaMallocHost(&slots[i], 4);
    int slot = 0;
    for (int turn = 0; turn < turns; ++turn) {
        slots[slot][0] = from[turn];  // expect: inflight-host-buffer
        cudaMemcpyAsync(device + turn, slots[slot], 4, cudaMemcpyHostToDevice, stream);
        slot ^= 1;
    }
    cudaStreamSynchronize(stream);
}

void withEvents(float* device, const float* from, int turns, cudaStream_t stream) {
    float* slots[2];
    cudaEvent_t sent[2];
    for (int i = 0; i < 2; ++i) {
        cudaMallocHost(&slots[i], 4);
        cudaEventCreate(&sent[i]);
    }
    int slot = 0;
    for (int turn = 0; turn < turns; ++turn) {
        if (turn >= 2) cudaEventSynchronize(sent[slot]);
        slots[slot][0] = from[turn];
        cudaMemcpyAsync(device + turn, slots[slot], 4, cudaMemcpyHostToDevice, stream);
        cudaEventRecord(sent[slot], stream);
        slot = 1 - slot;
    }
    cudaStreamSynchronize(stream);
}
