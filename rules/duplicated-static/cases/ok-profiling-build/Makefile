bench: libpool.a libpool_p.a
	$(CC) bench.c $(LIBRARY) -o $@

libpool.a: pool.o
	$(AR) rcs $@ $^

libpool_p.a: pool.po
	$(AR) rcs $@ $^

pool.po: pool.c
	$(CC) -pg -DPROFILE -c $< -o $@
