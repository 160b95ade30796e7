// build: clang-15 -O0 -cl-std=CL2.0 -Wno-atomic-alignment
#include "check.h"

KERNEL(dimensions) {
  CHECK(get_global_id(5) == 0 && get_local_size(7) == 1);
  CHECK(get_local_id(z + 4) == 0 && get_global_size(z + 4) == 1 && get_global_size(z) == 16);
}

int OVERLOADED dot_4x8packed_su_int(uint, uint);
int OVERLOADED dot_4x8packed_us_int(uint, uint);
int OVERLOADED dot_acc_sat_4x8packed_ss_int(uint, uint, int);
uint OVERLOADED dot_acc_sat_4x8packed_uu_uint(uint, uint, uint);

KERNEL(packed_dots) {
  CHECK(dot_4x8packed_su_int(0x02ff, 0x03fe) == 6 - 254);
  CHECK(dot_4x8packed_us_int(0x02ff, 0x03fe) == 6 - 510);
  CHECK(dot_acc_sat_4x8packed_ss_int(0xff, 2, INT_MIN + 1) == INT_MIN);
  CHECK(dot_acc_sat_4x8packed_uu_uint(0xff, 2, UINT_MAX - 5) == UINT_MAX);
}

int OVERLOADED work_group_scan_inclusive_xor(int);
int OVERLOADED work_group_scan_exclusive_or(int);
int OVERLOADED work_group_reduce_logical_and(int);

KERNEL(collectives) {
  CHECK(work_group_scan_inclusive_xor(1) == (~ID & 1));
  CHECK(work_group_scan_exclusive_or(1 << ID) == (1 << ID) - 1);
  CHECK(work_group_reduce_logical_and(1 << ID) == 1);
}

void OVERLOADED intel_work_group_barrier_arrive(cl_mem_fence_flags);
void OVERLOADED intel_work_group_barrier_wait(cl_mem_fence_flags);
ulong OVERLOADED clock_read_device(void);
uint2 OVERLOADED clock_read_hilo_device(void);

KERNEL(split_barrier_and_clock) {
  ulong start = clock_read_device();
  mem[ID] = ID;
  intel_work_group_barrier_arrive(CLK_GLOBAL_MEM_FENCE);
  intel_work_group_barrier_wait(CLK_GLOBAL_MEM_FENCE);
  CHECK(mem[15 - ID] == 15 - ID);
  CHECK(as_ulong(clock_read_hilo_device()) >= start);
}

KERNEL(sized_atomics) {
  global int *p = mem + ID;
  int expected = 1;
  __atomic_store_n(p, 5, __ATOMIC_RELEASE);
  CHECK(__atomic_fetch_max(p, -1, __ATOMIC_RELAXED) == 5);
  CHECK(__atomic_fetch_max((global uint *)p, -1, __ATOMIC_RELAXED) == 5);
  CHECK(!__atomic_compare_exchange_n(p, &expected, 2, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) && expected == -1);
  CHECK(__atomic_compare_exchange_n(p, &expected, 2, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
  CHECK(__atomic_load_n(p, __ATOMIC_ACQUIRE) == 2);
}

KERNEL(run_time_library) { CHECK(__builtin_ldexpf(3, z + 2) == 12); }

// The annotation's text is a program-scope variable of the storage class Function.
KERNEL(annotated) {
  int __attribute__((annotate("own"))) own = ID;
  CHECK(own == ID);
}

KERNEL(one_bit_switch) {
  int taken = 0;
  switch ((unsigned _BitInt(1))ID) {
  case 1:
    taken = 1;
  }
  CHECK(taken == (ID & 1));
}

KERNEL(null_reservation) { CHECK(!is_valid_reserve_id(CLK_NULL_RESERVE_ID)); }

typedef unsigned _BitInt(128) uint128;

KERNEL(wide_product) {
  uint128 square = (uint128)(ULONG_MAX - z) * ULONG_MAX;
  CHECK((ulong)(square >> 64) == ULONG_MAX - 1 && square / ULONG_MAX == ULONG_MAX);
}
