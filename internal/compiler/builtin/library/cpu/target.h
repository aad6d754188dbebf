// What the common part of the library must know of the CPU.
#pragma once

// The atomic functions of OpenCL C 1.x promise no order, but programs build locks of them.
#define LEGACY_ORDER __ATOMIC_SEQ_CST
