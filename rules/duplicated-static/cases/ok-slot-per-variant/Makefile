libf.a: f0.o f1.o t.o
	ar rcs $@ $^
f0.o: f.c
	$(CC) -DRUN=run0 -DKIND=0 -c $< -o $@
f1.o: f.c
	$(CC) -DRUN=run1 -DKIND=1 -c $< -o $@
