KERNELS = filters/rotate.cu
GENERATED = $(patsubst %.cu,%.cpp,$(KERNELS))

%.cpp: %.cu
	nvcc -cuda $< -o $@

viewer: main.o $(patsubst %.cpp,%.o,$(GENERATED))
	g++ $^ -o $@
