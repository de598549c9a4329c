#include "context.h"
void closeContext() { adjust<-1>(); }
