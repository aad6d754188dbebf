// The cores that the process may use, which are more than one thread's if the host binds its threads.
#pragma once

#include <sched.h>

// Stores the union of all threads' masks. It is empty if Linux has more cores than a set can hold.
void brood_cores_of_threads(cpu_set_t *cores);

// The same, with the places of any OpenMP runtime that binds threads, as they were at the first call.
const cpu_set_t *brood_cores_of_process(void);
