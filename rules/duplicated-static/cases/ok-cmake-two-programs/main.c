long steps;
void STEP(void);

int main(void) { STEP(); }
