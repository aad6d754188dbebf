#pragma once

enum { BROOD_MAX_PLATFORMS = 32, BROOD_NAME_BYTES = 512 };

// Fills in the names of the loader's platforms, and returns how many there are. If there is no
// loader it returns -1, with the reason as the first name.
int brood_list_platforms(const char *library, char (*names)[BROOD_NAME_BYTES]);
