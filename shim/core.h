// Loads the Go core on first real use, and again in a forked child.
#ifndef BROOD_CORE_H
#define BROOD_CORE_H

#include <stdbool.h>

// Makes core_functions callable on this thread. It fails if the core cannot be loaded.
bool enter_core(void);

#endif
