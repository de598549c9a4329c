void sendHandle(const cudaIpcEventHandle_t& handle);
void waitForPeerMessage();
void run(cudaStream_t s) {
    cudaEvent_t e;
    cudaEventCreateWithFlags(&e, cudaEventInterprocess | cudaEventDisableTiming);
    cudaIpcEventHandle_t handle;
    cudaIpcGetEventHandle(&handle, e);
    sendHandle(handle);
    waitForPeerMessage();
    cudaStreamWaitEvent(s, e, 0);
}
