libfft.a: forward.o inverse.o
	$(AR) rcs $@ $^

forward.o inverse.o: %.o: transform.c plan.inc
	$(CC) -DENTRY=$* -c $< -o $@
