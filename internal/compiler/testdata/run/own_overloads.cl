#include "own_overloads.h"
