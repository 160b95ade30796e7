// build: clang-22 -O2 -cl-std=CL1.2
// Calls into libclc: scalars, vectors, double and a result through a pointer.
kernel void elementary(global const float *in, global float *out, global double *wide) {
  size_t i = get_global_id(0);
  float x = in[i], c;
  float s = sincos(x, &c);
  vstore4((float4)(s, c, exp((float2)(x, -x))), i, out);
  wide[i] = pow((double)x, 1.5);
}
