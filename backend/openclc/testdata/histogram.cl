// Written by spv2nir, for 64-bit addresses. Build it with -cl-std=CL3.0.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// Memory has no types in SPIR-V, so these may all alias each other.
typedef uint __attribute__((may_alias)) any_uint;
typedef uchar __attribute__((may_alias)) any_uchar;
struct binning {
	any_uchar f0;
	any_uint f1;
} __attribute__((may_alias));
typedef any_uint nir_array1[4];
typedef ulong __attribute__((may_alias)) any_ulong;
typedef double __attribute__((may_alias)) any_double;

static constant any_uint weights[4] = {1, 10, 100, 1000};
static global any_ulong heaviest = (ulong)((constant any_uchar *)&weights + 12L);
static global any_ulong launches = 0;

__attribute__((reqd_work_group_size(4, 1, 1)))
__attribute__((vec_type_hint(int4)))
kernel void histogram(global any_uint *in, struct binning b, local any_uint *bins, global any_uint *out)
{
	local any_uint staged[4];
	int v1;

	ulong v2 = get_local_id(0);
	staged[(long)v2] = (in[(long)get_global_id(0)] >> (uint)b.f0) & b.f1;
	local any_uint *v3 = &bins[(long)v2];
	*v3 = 0u;
	barrier(CLK_LOCAL_MEM_FENCE);
	v1 = 0;
	for (;;) {
		if (v1 >= 4) {
			break;
		}
		long v4 = (long)v1;
		*v3 = *v3 + (uint)((ulong)staged[v4] == get_local_id(0));
		v1 = v1 + 1;
	}
	*(global volatile any_uint *)&out[(long)v2] = *v3 * weights[(long)v2];
}

kernel void weigh(global any_uint *out)
{
	uint v1 = *(constant any_uint *)heaviest;
	ulong v2 = launches + 1uL;
	launches = v2;
	*out = (uint)((ulong)v1 + v2);
}

kernel void halve(global any_double *x)
{
	global any_double *v1 = &x[(long)get_global_id(0)];
	*v1 = *v1 * 0.5;
}
