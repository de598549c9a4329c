#include "log.h"

int main() { countLine(); }
