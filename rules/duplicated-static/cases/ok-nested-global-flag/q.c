int cpu_flags(void);
static int ready, step;
int QUANT(int x) {
    if (!ready) { step = cpu_flags() ? BITS : 1; ready = 1; }
    return x / step;
}
