extern int outside_variable;
int outside_function(void);

int initialised = 42;
_Alignas(1 << 16) char zeroed[100000];
const char *const greeting = "hello";
int *const outside_address = &outside_variable + 1;

#ifdef CONSTANT_BYTES
const char constants[CONSTANT_BYTES] = {1};
#endif

int jump(void) { return outside_function(); }

int *locate(void) { return &outside_variable; }
