// The nearer definition of `prepare` is the other overload.
#include "../common/run.h"
void prepare(Settings) {}
