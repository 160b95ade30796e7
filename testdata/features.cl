// build: clang-15 -O0 -cl-std=CL2.0 -cl-no-stdinc -include opencl-c.h
// A kernel for each optional feature, and some that only seem to need one.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

kernel void plain(global float *x) {
  *x += 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
}

kernel void half_io(global half *x) { vstore_half(vload_half(1, x) * 3, 0, x); }

kernel void dead_code(global double *x, int n) {
  int never = 0;
  if (never)
    *x *= n;
}

kernel void half_math(global half *x) { x[0] *= x[1]; }

kernel void count(global int *n) { atomic_add(n, 2); }

kernel void wide_count(global long *n) { atom_add(n, 2); }

kernel void picture(read_only image2d_t image, global int *width) { *width = get_image_width(image); }

kernel void lanes(global uint *n) { *n = get_sub_group_size(); }

kernel void lane_sum(global int *n) { *n = sub_group_reduce_add(*n); }

kernel void group_sum(global int *n) { *n = work_group_reduce_add(*n); }

kernel void copy(global int *from, local int *to) { async_work_group_copy(to, from, 8, 0); }

kernel void either(global int *a, local int *b) { *(*a ? (int *)a : (int *)b) = 1; }

kernel void drain(read_only pipe int in, global uint *n) { *n = get_pipe_num_packets(in); }

kernel void wide_sum(global double *x) { *x = work_group_reduce_add(*x); }

kernel void mark(global int *status) {
  clk_event_t done;
  *status = enqueue_marker(get_default_queue(), 0, NULL, &done);
}
