all: single double

single: main.c axpy.c
	$(CC) -Dreal=float $^ -o $@

double: main.c axpy.c
	$(CC) -Dreal=double $^ -o $@
