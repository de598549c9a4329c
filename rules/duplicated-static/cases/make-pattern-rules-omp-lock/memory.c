static struct { int used; } slots[8];
int slot_take(void) {
    for (int i = 0; i < 8; ++i) if (!slots[i].used) { slots[i].used = 1; return i; }
    return -1;
}
