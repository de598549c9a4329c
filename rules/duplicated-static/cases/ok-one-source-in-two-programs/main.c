int lines;
void log_line(void);
int main(void) { log_line(); return 0; }
