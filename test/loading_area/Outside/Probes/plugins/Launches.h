#pragma once

// The name differs between the two libraries that are built from these files.
#define OUTSIDE_PASTE(left, right) left##right
#define OUTSIDE_NAME(left, right) OUTSIDE_PASTE(left, right)
#define PROBE_FUNCTION OUTSIDE_NAME(run, PROBE)

// Runs a kernel of its own and the library's, and prints what it sees of them and of the process's shared state.
extern "C" void PROBE_FUNCTION();
