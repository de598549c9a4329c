static int jobs;
void pool_push(void) { jobs++; }
