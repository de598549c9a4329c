#include <stdarg.h>
#include <stdio.h>
static FILE *log_file;
static int warnings;
void log_warn(const char *m) { fprintf(log_file, "%s\n", m); warnings++; }
#define WARN_ONCE(m) do { static int warned; if (!warned) { warned = 1; log_warn(m); } } while (0)
void open_a(int f) { if (f & 1) WARN_ONCE("flag 1 is deprecated"); }
void open_b(int f) { if (f & 2) WARN_ONCE("flag 2 is deprecated"); }
