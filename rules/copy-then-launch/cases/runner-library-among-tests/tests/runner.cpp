#include "runner.h"

int runAll(Check** checks, int count) {
    for (int index = 0; index < count; ++index) checks[index]->body();
    return 0;
}
