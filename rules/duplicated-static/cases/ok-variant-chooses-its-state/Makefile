libsum.a: ssum.o dsum.o
	$(AR) rcs $@ $^

ssum.o: sum.c
	$(CC) -DENTRY=ssum -DSINGLE -c $< -o $@

dsum.o: sum.c
	$(CC) -DENTRY=dsum -c $< -o $@
