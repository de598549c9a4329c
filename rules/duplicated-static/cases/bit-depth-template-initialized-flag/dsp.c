#include <stdlib.h>

static unsigned char* crop;
static void build_crop_table(void) { free(crop); crop = calloc(1024, 1); }
#define FUNC(n) n##_8
#include "dsp_template.c"
#undef FUNC
#define FUNC(n) n##_10
#include "dsp_template.c"
