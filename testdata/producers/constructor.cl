// build: clang-22 -O2 -cl-std=clc++2021
struct Counter {
  int n;
  Counter() : n(get_work_dim()) {}
  ~Counter() { n = 0; }
};

Counter counter;

kernel void read(global int *out) { *out = counter.n; }
