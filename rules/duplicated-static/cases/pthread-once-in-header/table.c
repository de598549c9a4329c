#include "table.h"

static int entries[64];

void build_table(void) {
    for (int i = 0; i < 64; i++) entries[i] = 0;
}

int bump(int i) {
    need_table();
    return ++entries[i];
}
