#include "heap.h"

long heap_used;

void grow(long bytes) {
    enter_heap();
    heap_used += bytes;
    leave_heap();
}
