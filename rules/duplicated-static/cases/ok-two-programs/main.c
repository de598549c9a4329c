long flops;

int main(void) { return 0; }
