// build: clang-15 -O0 -g -cl-std=CL2.0 -cl-kernel-arg-info
// Several kernels that share program-scope data, with one of each kind of plain argument.
typedef struct {
  uchar shift;
  uint mask;
} binning;

constant uint weights[4] = {1, 10, 100, 1000};
constant uint *global heaviest = &weights[3];
global ulong launches;

__attribute__((reqd_work_group_size(4, 1, 1), vec_type_hint(uint4)))
kernel void histogram(global const uint *in, binning b, local uint *bins, global volatile uint *out) {
  local uint staged[4];
  size_t i = get_local_id(0);
  staged[i] = in[get_global_id(0)] >> b.shift & b.mask;
  bins[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int j = 0; j < 4; j++)
    bins[i] += staged[j] == i;
  out[i] = bins[i] * weights[i];
}

kernel void weigh(global uint *out) { *out = *heaviest + ++launches; }

kernel void halve(global double *x) { x[get_global_id(0)] /= 2; }
