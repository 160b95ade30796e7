// build: clang-15 -O2 -cl-std=CL1.2 -cl-kernel-arg-info
kernel void vadd(global const int *a, global const int *b, global int *sum) {
  size_t i = get_global_id(0);
  sum[i] = a[i] + b[i];
}
