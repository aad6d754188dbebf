#include "required_sizes.h"
