NVCCFLAGS = --default-stream per-thread -Xcompiler -fPIC
libbump.so: bump.cu ; nvcc $(NVCCFLAGS) -shared -o $@ bump.cu
