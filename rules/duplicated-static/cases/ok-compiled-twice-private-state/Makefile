lib.a: s.o d.o
	ar rcs $@ $^
s.o: count.c
	$(CC) -DNAME=scount -c $< -o $@
d.o: count.c
	$(CC) -DNAME=dcount -c $< -o $@
