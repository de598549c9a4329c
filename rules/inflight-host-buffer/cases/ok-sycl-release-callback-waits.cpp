#include <sycl/sycl.hpp>
#include <cstdlib>

struct Frame { void* data; int refs; sycl::event sent; void (*release)(Frame*); };
static void destroy(Frame* f) { f->sent.wait(); std::free(f->data); }
void frameInit(Frame* f) { f->data = std::calloc(1, 256); f->refs = 1; f->release = destroy; }
static void unref(Frame* f) { if (--f->refs == 0) f->release(f); }
void submit(sycl::queue& q, void* d) {
    Frame f;
    frameInit(&f);
    f.sent = q.memcpy(d, f.data, 256);
    unref(&f);
}
