// build: clang-15 -O2 -cl-std=CL1.2 -cl-kernel-arg-info
kernel void enlarge(read_only image2d_t small, sampler_t sampler, write_only image2d_t large) {
  int x = get_global_id(0);
  float2 at = (float2)((x + 0.5f) / get_image_width(large), 0.5f);
  write_imageui(large, (int2)(x, 0), convert_uint4(16 * read_imagef(small, sampler, at)));
}
