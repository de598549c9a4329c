// `key` here is a parameter: it does not call the program's function of that name.
inline int menuAction(int key) { return key + 1; }
