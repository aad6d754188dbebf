// Options: -cl-std=CL1.2
#include "own_overloads.h"
