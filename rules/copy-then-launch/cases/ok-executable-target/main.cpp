#include "step.h"
static void simulate(int n) { for (int i = 1; i <= n; ++i) step(1.0f / i); }
int main() { simulate(100); }
