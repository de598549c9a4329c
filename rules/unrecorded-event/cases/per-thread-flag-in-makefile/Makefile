run.o: run.cu
	nvcc --default-stream per-thread -c run.cu -o run.o
