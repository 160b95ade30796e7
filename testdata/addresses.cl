// build: clang-15 -O2 -cl-std=CL2.0 -cl-kernel-arg-info

kernel void overlap(global int *whole, global int *part) {
  part[0] = 7;
  whole[0] = part - whole;
}

typedef struct {
  int count;
  ulong numbers;
} span;

// As HIP launches a kernel: a struct with an address, a pointer into an allocation, and dynamic shared memory last.
kernel void reverse(span from, global int *end, local int *staged) {
  int i = get_local_id(0);
  staged[i] = ((global int *)from.numbers)[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  end[i - from.count] = staged[from.count - 1 - i];
}
