extern int outside_variable;
int outside_function(void);

int initialised = 42;
_Alignas(1 << 16) char zeroed[100000];
const char *const greeting = "hello";
int *const outside_address = &outside_variable + 1;

int jump(void) { return outside_function(); }

int *locate(void) { return &outside_variable; }
