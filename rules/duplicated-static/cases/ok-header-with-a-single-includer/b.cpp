void enter();
int main() { enter(); }
