// build: clang-15 -O0 -cl-std=CL2.0
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define ID get_global_id(0)

// Each work-item has one coordinate and one color.
#define READ(name, image_t, color_t, read, ...) \
  kernel void name(read_only image_t im, sampler_t s, global float4 *at, global color_t *out) { out[ID] = read(im, __VA_ARGS__); }
#define WRITE(name, image_t, color_t, write, lanes) \
  kernel void name(write_only image_t im, global int4 *at, global color_t *in) { write(im, at[ID].lanes, in[ID]); }

READ(sample_1d, image1d_t, float4, read_imagef, s, at[ID].x)
READ(sample_1d_array, image1d_array_t, float4, read_imagef, s, at[ID].xy)
READ(sample_2d, image2d_t, float4, read_imagef, s, at[ID].xy)
READ(sample_2d_array, image2d_array_t, float4, read_imagef, s, at[ID].xyzw)
READ(sample_3d, image3d_t, float4, read_imagef, s, at[ID].xyzw)
READ(sample_int, image2d_t, int4, read_imagei, s, convert_int2(at[ID].xy))
READ(sample_half, image2d_t, half4, read_imageh, s, at[ID].xy)
READ(read_float, image2d_t, float4, read_imagef, convert_int2(at[ID].xy))
READ(read_half, image2d_t, half4, read_imageh, convert_int2(at[ID].xy))
READ(read_uint, image1d_buffer_t, uint4, read_imageui, (int)at[ID].x)
READ(read_depth, image2d_array_depth_t, float, read_imagef, convert_int4(at[ID]))

WRITE(write_float, image2d_t, float4, write_imagef, xy)
WRITE(write_half, image1d_t, half4, write_imageh, x)
WRITE(write_int, image1d_array_t, int4, write_imagei, xy)
WRITE(write_uint, image3d_t, uint4, write_imageui, xyzw)
WRITE(write_depth, image2d_depth_t, float, write_imagef, xy)

constant sampler_t wrapping = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;

__attribute__((noinline)) static float red(read_only image1d_t im, sampler_t s, float x) { return read_imagef(im, s, x).x; }

kernel void constant_samplers(read_only image1d_t im, global float *out) {
  sampler_t blending = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
  out[0] = red(im, wrapping, 1.75f);
  out[1] = red(im, blending, 0.25f);
}

kernel void queries(read_only image3d_t box, read_only image1d_array_t rows, read_only image1d_buffer_t line, global int *out) {
  vstore3(get_image_dim(box).xyz, 0, out);
  out[3] = get_image_width(rows);
  out[4] = get_image_array_size(rows);
  out[5] = get_image_width(line);
  out[6] = get_image_channel_order(box);
}

kernel void in_place(read_write image2d_t im) {
  write_imagei(im, (int2)(1, 0), read_imagei(im, (int2)(0, 0)) + 1);
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
  write_imagei(im, (int2)(0, 0), read_imagei(im, (int2)(1, 0)) * 2);
}
