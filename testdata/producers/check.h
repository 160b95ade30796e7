// Each kernel runs in one work-group of 16, with z = 0 and mem zeroed. It leaves in *failed the
// line of a check that fails, and counts in *checked those that it made.
#define KERNEL(name) kernel void name(global uint *failed, global uint *checked, global int *mem, int z)
#define CHECK(condition) (atomic_inc(checked), (condition) ? 0 : (*failed = __LINE__))
#define OVERLOADED __attribute__((overloadable))
#define ID ((int)get_local_id(0))
