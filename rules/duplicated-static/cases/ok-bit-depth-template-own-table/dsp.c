static const int weights[2] = {3, 5};
#define FUNC(n) n##_8
#include "dsp_template.c"
#undef FUNC
#define FUNC(n) n##_10
#include "dsp_template.c"
