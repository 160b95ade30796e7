// build: clang-15 -O2 -cl-std=CL1.2 -cl-kernel-arg-info
kernel void saxpy(float a, global const float *restrict x, global float *y) {
  size_t i = get_global_id(0);
  y[i] += a * x[i];
}
