#define CLEAR(data, bytes) memset(data, 0, bytes)
#define CLEAR_ON(data, bytes, stream) CLEAR(data, bytes)
