// build: clang-15 -O2 -cl-std=CL1.2 -cl-kernel-arg-info
kernel void tour(global const float *in, global float *out) {
  size_t i = get_global_id(0);
  float2 v = vload2(i, in);
  out[i] = sin(fmax(v.x, v.y));
  printf("item %zu: %.1v2hlf\n", i, v);
}
