// build: clang-22 -O0 -cl-std=CL2.0
#include "check.h"

KERNEL(overlapping_copies) {
  char a[40];
  for (int i = 0; i < 40; i++) a[i] = i;
  __builtin_memmove(a + 1, a, 20);
  CHECK(a[ID + 1] == ID && a[21] == 21);
  __builtin_memmove((generic char *)a, a + 2, ID + 1);
  CHECK(a[ID] == ID + 1 && a[ID + 1] == ID);
  __builtin_memmove(a + 20, a + 30, z + 4);
  CHECK(a[23] == 33 && a[24] == 24);
}

// The copy gets pointers to whole arrays, and the null event has words left over.
KERNEL(async_copies) {
  local int a[16];
  mem[ID] = ID;
  barrier(CLK_GLOBAL_MEM_FENCE);
  event_t events[2];
  events[0] = async_work_group_copy(a, mem, 8, 0);
  events[1] = async_work_group_copy(a + 8, mem + 8, 8, 0);
  wait_group_events(2, events);
  event_t out = async_work_group_strided_copy(mem + 16, a, 16, 3, 0);
  out = async_work_group_copy(mem + 64, a, 16, out);
  wait_group_events(1, &out);
  CHECK(mem[16 + 3 * ID] == ID && mem[64 + ID] == ID);
}

KERNEL(float_compare_exchange) {
  global atomic_float *p = (global atomic_float *)mem + ID;
  float expected = -0.0f;
  CHECK(!atomic_compare_exchange_strong(p, &expected, 2.0f) && !signbit(expected));
  CHECK(atomic_compare_exchange_strong(p, &expected, 2.0f) && atomic_load(p) == 2);
}

// Sub-groups have 8 work-items.
KERNEL(block_queries) {
  void (^block)(void) = ^{ mem[0] = z; };
  CHECK(get_kernel_work_group_size(block) >= 16);
  CHECK(get_kernel_preferred_work_group_size_multiple(block) == 8);
  CHECK(get_kernel_sub_group_count_for_ndrange(ndrange_1D(40, 20), block) == 3);
  CHECK(get_kernel_max_sub_group_size_for_ndrange(ndrange_1D(40, 5), block) == 5);
}
