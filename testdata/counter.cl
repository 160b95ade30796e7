// build: clang-15 -O2 -cl-std=CL2.0
// Two kernels share a counter, one of them through a pointer that an initializer holds.
global int counters[2] = {100, 5};
global int *global counter = &counters[1];

kernel void count() { atomic_add(counter, 1); }

kernel void report(global int *out) { *out = counters[1]; }
