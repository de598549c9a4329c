void replay(cudaGraph_t graph, cudaGraphNode_t last, cudaStream_t s) {
    cudaEvent_t e;
    cudaEventCreate(&e);
    cudaGraphNode_t node;
    cudaGraphAddEventRecordNode(&node, graph, &last, 1, e);
    cudaGraphExec_t exec;
    cudaGraphInstantiateWithFlags(&exec, graph, 0);
    cudaGraphLaunch(exec, s);
    cudaEventSynchronize(e);
}
