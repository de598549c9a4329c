libq.a: q8.o q16.o cpu.o
	ar rcs $@ $^
q8.o: q.c
	$(CC) -DQUANT=quant8 -DBITS=8 -c $< -o $@
q16.o: q.c
	$(CC) -DQUANT=quant16 -DBITS=16 -c $< -o $@
