struct Queue { int lock; volatile int size; };

__global__ void push(Queue* q) {
    while (atomicCAS_block(&q->lock, 0, 1) != 0) {}  // expect: atomic-scope
    __threadfence();
    q->size = q->size + 1;
    __threadfence();
    atomicExch(&q->lock, 0);  // allow: atomic-scope
}

void pushAll(Queue* q) { push<<<16, 1>>>(q); }
