#include "define.h"

DEFINE_PUSH(push_high)
