"""A sort across MPI ranks, each of which sorts one range of values on its own cores:

    mpirun -n 2 --use-hwthread-cpus --bind-to hwthread python3 examples/python/mpi_quicksort.py

Brood starts a worker for each processor that mpirun binds a rank to, and the ranks share its cache.
"""

import os

import numpy as np
from mpi4py import MPI

from quicksort import find_device, quicksort, random_keys

world = MPI.COMM_WORLD
device = find_device()

# One rank fills the cache, and the others never start the compiler.
if world.rank == 0:
    quicksort(device, random_keys(2))
world.barrier()

keys = random_keys(50_000)
owners = keys.astype(np.int64) * world.size >> 31
mine = np.concatenate(world.alltoall([keys[owners == rank] for rank in range(world.size)]))
quicksort(device, mine)

places = world.gather((sorted(os.sched_getaffinity(0)), device.max_compute_units))
before, after = world.gather(keys), world.gather(mine)
if places and before and after:  # only on rank 0
    for rank, (processors, workers) in enumerate(places):
        print(f"rank {rank}: processors {processors}, workers: {workers}")
    expected = np.sort(np.concatenate(before))
    print(f"{expected.size} keys, sorted: {str(np.array_equal(np.concatenate(after), expected)).lower()}")
