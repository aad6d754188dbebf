// Options: -cl-std=CL2.0 -cl-uniform-work-group-size
#include "required_sizes.h"
