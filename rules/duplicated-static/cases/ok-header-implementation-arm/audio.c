#include "pool.h"
void audio_new(void) { pool_add(16); }
