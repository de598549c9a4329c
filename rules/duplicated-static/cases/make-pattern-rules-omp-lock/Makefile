OBJS = sgetrf.o dgetrf.o memory.o
liblapack.a: $(OBJS)
	$(AR) rcs $@ $^
sgetrf.o dgetrf.o: %.o: getrf.c
	$(CC) -fopenmp -c -DCNAME=$* $< -o $@
