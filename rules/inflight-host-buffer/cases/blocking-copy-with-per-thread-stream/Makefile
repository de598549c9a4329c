STREAMS := per-thread
libstats.so: stats.cu
	nvcc --default-stream $(STREAMS) -shared -Xcompiler -fPIC $< -o $@
