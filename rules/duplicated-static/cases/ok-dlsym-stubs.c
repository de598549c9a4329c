#include <dlfcn.h>
#include <pthread.h>
static void *handle;
static pthread_once_t opened = PTHREAD_ONCE_INIT;
static void open_lib(void) { handle = dlopen("libz.so", RTLD_NOW); }
static void *lookup(const char *n) { pthread_once(&opened, open_lib); return dlsym(handle, n); }
#define STUB(name) int name(int x) { static int resolved; static int (*fn)(int); \
    if (!resolved) { fn = lookup(#name); resolved = 1; } return fn(x); }
STUB(inflate)
STUB(deflate)
