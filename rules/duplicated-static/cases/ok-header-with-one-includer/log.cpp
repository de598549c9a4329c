#include "log.h"

int linesWritten;

void writeLine() { countLine(); }
