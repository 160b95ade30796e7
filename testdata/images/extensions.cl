// build: clang-15 -O2 -m32 -cl-std=CL2.0 -cl-no-stdinc -include opencl-c.h -Dcl_intel_subgroups
#pragma OPENCL EXTENSION cl_khr_mipmap_image : enable
#pragma OPENCL EXTENSION cl_khr_mipmap_image_writes : enable
#pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable

kernel void levels(read_only image2d_t from, sampler_t s, write_only image2d_t to, global float *out) {
  out[0] = read_imagef(from, s, (float2)(0.75f, 0.5f), 2.5f).x;
  out[1] = read_imagef(from, s, (float2)(0.25f, 0.5f), (float2)(1, 0), (float2)(0, 1)).x;
  out[2] = get_image_num_mip_levels(from);
  out[3] = get_image_channel_data_type(from) == CLK_FLOAT;
  write_imagef(to, (int2)(1, 0), 0, (float4)7);
}

kernel void samples(read_only image2d_msaa_t im, global float *out) {
  out[0] = read_imagef(im, (int2)(1, 0), 0).x;
  out[1] = get_image_num_samples(im);
}

kernel void block_read(read_only image2d_t im, int2 at, global uint2 *out) {
  out[get_global_id(0)] = intel_sub_group_block_read2(im, at);
}

kernel void block_write(write_only image2d_t im, int2 at, global uint2 *in) {
  intel_sub_group_block_write2(im, at, in[get_global_id(0)]);
}

kernel void assembly(global int *a) {
  int i;
  float f;
  __asm__("split %0, %1, %2" : "=r"(i), "=r"(f) : "r"(a[0]));
  __asm__ volatile("fence" ::: "memory");
  __asm__("join %0, %1, %2" : "=r"(a[1]) : "r"(i), "r"(f));
}
