lib.a: nn.o nt.o state.o
	ar rcs $@ $^
nn.o: gemm.c
	$(CC) -DCNAME=gemm_nn -c gemm.c -o $@
nt.o: gemm.c
	$(CC) -DCNAME=gemm_nt -c gemm.c -o $@
