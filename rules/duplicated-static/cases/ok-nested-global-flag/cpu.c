static int flags, checked;
int cpu_flags(void) { if (!checked) { flags = __builtin_cpu_supports("avx2"); checked = 1; } return flags; }
