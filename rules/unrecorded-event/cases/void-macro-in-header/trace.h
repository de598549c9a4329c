#pragma once
#ifdef NDEBUG
#define TRACE_CALL(x) ((void)0)
#else
#define TRACE_CALL(x) (x)
#endif
#define STAMP(e, s) TRACE_CALL(cudaEventRecord(e, s))
