ifdef DOUBLE
OBJECTS += daxpy.o
else
OBJECTS += saxpy.o
endif

libblas.a: $(OBJECTS)
	$(AR) rcs $@ $^

d%.o: %.c
	$(CC) -Dreal=double -c $< -o $@

s%.o: %.c
	$(CC) -Dreal=float -c $< -o $@
