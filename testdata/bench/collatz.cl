// build: clang-15 -O2 -cl-std=CL1.2
// Loops whose lengths differ from one work-item to the next.
kernel void collatz(global uint *steps) {
  uint count = 0;
  for (ulong n = get_global_id(0) + 1; n != 1; count++)
    n = n & 1 ? 3 * n + 1 : n >> 1;
  steps[get_global_id(0)] = count;
}
