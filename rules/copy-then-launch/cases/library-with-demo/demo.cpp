#include "tint.h"
int main() { tint(0.5f, nullptr); }
