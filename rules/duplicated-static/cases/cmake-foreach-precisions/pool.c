static int queue[64], depth;
void pool_push(int job) { queue[depth++ & 63] = job; }
