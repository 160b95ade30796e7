// What the layer's C and Go files share.

#ifndef SPV2NIR_LAYER_H
#define SPV2NIR_LAYER_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

// A handle is any of OpenCL's objects. Go holds it as a number, since it need not be an address.
typedef uintptr_t handle;

// An answer is where the result of a query goes.
struct answer {
	size_t capacity;
	void *value;
	size_t *size;
};

// These call what lies below the layer, with the host's floating-point mode and signal mask.
cl_int next_platform_devices(handle platform, cl_uint capacity, void *devices, cl_uint *count);
cl_int next_device_info(handle device, cl_uint param, size_t capacity, void *value, size_t *size);
cl_int next_context_info(handle context, cl_uint param, size_t capacity, void *value, size_t *size);
cl_int next_program_info(handle program, cl_uint param, size_t capacity, void *value, size_t *size);
cl_int next_build_info(handle program, handle device, cl_uint param, size_t capacity, void *value, size_t *size);
cl_int next_create_with_source(handle context, const char *text, handle *made);
cl_int next_create_with_binary(handle context, cl_uint n, void *devices, size_t *sizes, void *binaries, handle *made);
cl_int next_build(handle program, cl_uint n, void *devices, const char *options);
cl_int next_compile(handle program, cl_uint n, void *devices, const char *options);
cl_int next_link(handle context, cl_uint n, void *devices, const char *options, cl_uint num_inputs, void *inputs, handle *made);
cl_int next_retain_program(handle program);
cl_int next_release_program(handle program);
cl_int next_create_kernel(handle program, const char *name, handle *made);
cl_int next_clone_kernel(handle kernel, handle *made);
cl_int next_release_kernel(handle kernel);
cl_int next_run_once(handle context, handle device, handle kernel);

#endif
