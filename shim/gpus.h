#ifndef BROOD_GPUS_H
#define BROOD_GPUS_H

// Counts the GPUs that the core will find, without loading the core.
unsigned count_gpus(void);

#endif
