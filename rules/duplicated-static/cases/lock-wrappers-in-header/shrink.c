#include "heap.h"

void shrink(long bytes) {
    enter_heap();
    heap_used -= bytes;
    leave_heap();
}
