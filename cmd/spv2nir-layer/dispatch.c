//go:build opencl

// The layer's dispatch table. Each entry checks the pointers that it is given, asks Go, and passes
// the call on if Go says that it is not the layer's. Until the first program from SPIR-V is made,
// calls about programs and kernels do not enter Go at all.

#include <stdatomic.h>
#include <string.h>

#include "../../internal/guest/guest.h"
#include "_cgo_export.h"

enum { PASS = 1 }; // layer.Pass

static const char binary_magic[] = "spv2nir-layer binary\n"; // layer.BinaryMagic

static cl_icd_dispatch next, own;
static atomic_bool in_use;

// The state that this thread's host had on its innermost call into Go.
static _Thread_local struct host_state *host;

// IN_GO is the status of a call into Go.
#define IN_GO(call) ({ \
	struct host_state state, *outer = host; \
	guest_enter(&state); \
	host = &state; \
	cl_int go_status = (call); \
	host = outer; \
	guest_leave(&state); \
	go_status; \
})

// IF_IN_USE is IN_GO for a call that can only be about the layer's own programs and kernels.
#define IF_IN_USE(call) (in_use ? IN_GO(call) : PASS)

// AS_HOST is the value of a call that Go makes to the driver, which may start threads and processes.
#define AS_HOST(call) ({ \
	guest_leave(host); \
	__auto_type result = (call); \
	guest_enter(host); \
	result; \
})

#define ANSWER (&(struct answer){capacity, value, size})

typedef void(CL_CALLBACK *notify_fn)(cl_program, void *);

static void *created(handle object, cl_int status, cl_int *status_ret)
{
	if (status_ret)
		*status_ret = status;
	return (void *)object;
}

static cl_int CL_API_CALL device_info(cl_device_id device, cl_device_info param, size_t capacity, void *value, size_t *size)
{
	bool is_changed = param == CL_DEVICE_IL_VERSION || param == CL_DEVICE_ILS_WITH_VERSION ||
			  param == CL_DEVICE_EXTENSIONS || param == CL_DEVICE_EXTENSIONS_WITH_VERSION;
	cl_int status = is_changed ? IN_GO(goDeviceInfo((handle)device, param, ANSWER)) : PASS;
	return status != PASS ? status : next.clGetDeviceInfo(device, param, capacity, value, size);
}

static cl_int create_from_il(cl_context context, const void *il, size_t size, handle *made)
{
	cl_int status = IN_GO(goCreateProgramWithIL((handle)context, (void *)il, size, made));
	if (status == CL_SUCCESS)
		in_use = true;
	return status;
}

static cl_program CL_API_CALL create_with_il(cl_context context, const void *il, size_t size, cl_int *status_ret)
{
	handle made = 0;
	cl_int status = create_from_il(context, il, size, &made);
	return status != PASS ? created(made, status, status_ret) : next.clCreateProgramWithIL(context, il, size, status_ret);
}

static const char khr_name[] = "clCreateProgramWithILKHR";

// The driver's own form of this call belongs to the context's platform.
static cl_program CL_API_CALL create_with_il_khr(cl_context context, const void *il, size_t size, cl_int *status_ret)
{
	handle made = 0;
	cl_int status = create_from_il(context, il, size, &made);
	if (status != PASS)
		return created(made, status, status_ret);
	size_t devices_size = 0;
	next.clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &devices_size);
	cl_device_id *devices = malloc(devices_size);
	cl_platform_id platform = NULL;
	if (devices && next.clGetContextInfo(context, CL_CONTEXT_DEVICES, devices_size, devices, NULL) == CL_SUCCESS)
		next.clGetDeviceInfo(devices[0], CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
	free(devices);
	__typeof__(&create_with_il_khr) drivers = next.clGetExtensionFunctionAddressForPlatform(platform, khr_name);
	return drivers ? drivers(context, il, size, status_ret) : created(0, CL_INVALID_OPERATION, status_ret);
}

static void *CL_API_CALL extension_for_platform(cl_platform_id platform, const char *name)
{
	if (name && strcmp(name, khr_name) == 0 && IN_GO(goServesPlatform((handle)platform)) == CL_SUCCESS)
		return create_with_il_khr;
	return next.clGetExtensionFunctionAddressForPlatform(platform, name);
}

static void *CL_API_CALL extension(const char *name)
{
	return name && strcmp(name, khr_name) == 0 ? create_with_il_khr : next.clGetExtensionFunctionAddress(name);
}

static cl_program CL_API_CALL create_with_binary(cl_context context, cl_uint n, const cl_device_id *devices, const size_t *sizes,
						 const unsigned char **binaries, cl_int *statuses, cl_int *status_ret)
{
	bool is_ours = false;
	for (cl_uint i = 0; devices && sizes && binaries && i < n; i++)
		is_ours |= binaries[i] && sizes[i] >= strlen(binary_magic) && memcmp(binaries[i], binary_magic, strlen(binary_magic)) == 0;
	if (!is_ours)
		return next.clCreateProgramWithBinary(context, n, devices, sizes, binaries, statuses, status_ret);
	in_use = true;
	handle made = 0;
	cl_int status = IN_GO(goCreateProgramWithBinary((handle)context, n, (void *)devices, (void *)sizes, binaries, statuses, &made));
	return created(made, status, status_ret);
}

static cl_int CL_API_CALL set_constant(cl_program program, cl_uint id, size_t size, const void *value)
{
	cl_int status = IN_GO(goSetProgramSpecializationConstant((handle)program, id, size, (void *)value));
	return status != PASS ? status : next.clSetProgramSpecializationConstant(program, id, size, value);
}

static cl_int CL_API_CALL retain_program(cl_program program)
{
	cl_int status = IF_IN_USE(goRetainProgram((handle)program));
	return status != PASS ? status : next.clRetainProgram(program);
}

static cl_int CL_API_CALL release_program(cl_program program)
{
	cl_int status = IF_IN_USE(goReleaseProgram((handle)program));
	return status != PASS ? status : next.clReleaseProgram(program);
}

static bool owns(cl_program program) { return in_use && IN_GO(goOwnsProgram((handle)program)); }

static bool is_list(cl_uint n, const void *items) { return (n == 0) == (items == NULL); }

// notified calls the application back if a build has run, whether or not it has succeeded.
static cl_int notified(cl_int status, cl_int failure, cl_program program, notify_fn notify, void *data)
{
	if (notify && (status == CL_SUCCESS || status == failure))
		notify(program, data);
	return status;
}

static cl_int CL_API_CALL build(cl_program program, cl_uint n, const cl_device_id *devices, const char *options, notify_fn notify, void *data)
{
	if (!owns(program))
		return next.clBuildProgram(program, n, devices, options, notify, data);
	if (!is_list(n, devices) || (data && !notify))
		return CL_INVALID_VALUE;
	cl_int status = IN_GO(goBuildProgram((handle)program, n, (void *)devices, (char *)options));
	return notified(status, CL_BUILD_PROGRAM_FAILURE, program, notify, data);
}

// Headers mean nothing to SPIR-V, and are not looked at.
static cl_int CL_API_CALL compile(cl_program program, cl_uint n, const cl_device_id *devices, const char *options,
				  cl_uint num_headers, const cl_program *headers, const char **names, notify_fn notify, void *data)
{
	if (!owns(program))
		return next.clCompileProgram(program, n, devices, options, num_headers, headers, names, notify, data);
	if (!is_list(n, devices) || !is_list(num_headers, headers) || !is_list(num_headers, names) || (data && !notify))
		return CL_INVALID_VALUE;
	cl_int status = IN_GO(goCompileProgram((handle)program, n, (void *)devices, (char *)options));
	return notified(status, CL_COMPILE_PROGRAM_FAILURE, program, notify, data);
}

static cl_program CL_API_CALL link_programs(cl_context context, cl_uint n, const cl_device_id *devices, const char *options,
					    cl_uint num_inputs, const cl_program *inputs, notify_fn notify, void *data, cl_int *status_ret)
{
	bool is_ours = false;
	for (cl_uint i = 0; inputs && i < num_inputs; i++)
		is_ours = is_ours || owns(inputs[i]);
	if (!is_ours)
		return next.clLinkProgram(context, n, devices, options, num_inputs, inputs, notify, data, status_ret);
	if (!is_list(n, devices) || (data && !notify))
		return created(0, CL_INVALID_VALUE, status_ret);
	handle made = 0;
	cl_int status = IN_GO(goLinkProgram((handle)context, n, (void *)devices, (char *)options, num_inputs, (void *)inputs, &made));
	return created(made, notified(status, CL_LINK_PROGRAM_FAILURE, (cl_program)made, notify, data), status_ret);
}

static cl_int CL_API_CALL program_info(cl_program program, cl_program_info param, size_t capacity, void *value, size_t *size)
{
	cl_int status = in_use || param == CL_PROGRAM_IL ? IN_GO(goProgramInfo((handle)program, param, ANSWER)) : PASS;
	return status != PASS ? status : next.clGetProgramInfo(program, param, capacity, value, size);
}

static cl_int CL_API_CALL build_info(cl_program program, cl_device_id device, cl_program_build_info param, size_t capacity, void *value, size_t *size)
{
	cl_int status = IF_IN_USE(goProgramBuildInfo((handle)program, (handle)device, param, ANSWER));
	return status != PASS ? status : next.clGetProgramBuildInfo(program, device, param, capacity, value, size);
}

static cl_kernel CL_API_CALL create_kernel(cl_program program, const char *name, cl_int *status_ret)
{
	if (!owns(program))
		return next.clCreateKernel(program, name, status_ret);
	handle made = 0;
	cl_int status = name ? IN_GO(goCreateKernel((handle)program, (char *)name, &made)) : CL_INVALID_VALUE;
	return created(made, status, status_ret);
}

static cl_int CL_API_CALL create_kernels(cl_program program, cl_uint capacity, cl_kernel *kernels, cl_uint *count)
{
	cl_int status = IF_IN_USE(goCreateKernelsInProgram((handle)program, capacity, kernels, count));
	return status != PASS ? status : next.clCreateKernelsInProgram(program, capacity, kernels, count);
}

static cl_kernel CL_API_CALL clone_kernel(cl_kernel kernel, cl_int *status_ret)
{
	handle made = 0;
	cl_int status = IF_IN_USE(goCloneKernel((handle)kernel, &made));
	return status != PASS ? created(made, status, status_ret) : next.clCloneKernel(kernel, status_ret);
}

static cl_int CL_API_CALL retain_kernel(cl_kernel kernel)
{
	cl_int status = IF_IN_USE(goRetainKernel((handle)kernel));
	return status != PASS ? status : next.clRetainKernel(kernel);
}

static cl_int CL_API_CALL release_kernel(cl_kernel kernel)
{
	cl_int status = IF_IN_USE(goReleaseKernel((handle)kernel));
	return status != PASS ? status : next.clReleaseKernel(kernel);
}

static cl_int CL_API_CALL kernel_info(cl_kernel kernel, cl_kernel_info param, size_t capacity, void *value, size_t *size)
{
	cl_int status = IF_IN_USE(goKernelInfo((handle)kernel, param, ANSWER));
	return status != PASS ? status : next.clGetKernelInfo(kernel, param, capacity, value, size);
}

static cl_int CL_API_CALL arg_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info param, size_t capacity, void *value, size_t *size)
{
	cl_int status = IF_IN_USE(goKernelArgInfo((handle)kernel, index, param, ANSWER));
	return status != PASS ? status : next.clGetKernelArgInfo(kernel, index, param, capacity, value, size);
}

// The two calls that the loader makes.

CL_API_ENTRY cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param, size_t capacity, void *value, size_t *size)
{
	static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
	static const char name[] = "spv2nir";
	if (param != CL_LAYER_API_VERSION && param != CL_LAYER_NAME)
		return CL_INVALID_VALUE;
	const void *info = param == CL_LAYER_NAME ? (const void *)name : &version;
	size_t info_size = param == CL_LAYER_NAME ? sizeof name : sizeof version;
	if (value && capacity < info_size)
		return CL_INVALID_VALUE;
	if (value)
		memcpy(value, info, info_size);
	if (size)
		*size = info_size;
	return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target, cl_uint *num_entries_ret, const cl_icd_dispatch **layer_ret)
{
	static atomic_flag initialized = ATOMIC_FLAG_INIT;
	const size_t needed = offsetof(cl_icd_dispatch, clSetProgramSpecializationConstant) / sizeof(void *) + 1;
	const size_t known = sizeof next / sizeof(void *);
	if (!target || !num_entries_ret || !layer_ret || num_entries < needed)
		return CL_INVALID_VALUE;
	if (atomic_flag_test_and_set(&initialized)) // named twice, it would call itself without end
		return CL_INVALID_OPERATION;

	*num_entries_ret = num_entries < known ? num_entries : known;
	memcpy(&next, target, *num_entries_ret * sizeof(void *));
	own = next;
	own.clGetDeviceInfo = device_info;
	own.clGetExtensionFunctionAddress = extension;
	own.clGetExtensionFunctionAddressForPlatform = extension_for_platform;
	own.clCreateProgramWithIL = create_with_il;
	own.clCreateProgramWithBinary = create_with_binary;
	own.clSetProgramSpecializationConstant = set_constant;
	own.clRetainProgram = retain_program;
	own.clReleaseProgram = release_program;
	own.clBuildProgram = build;
	own.clCompileProgram = compile;
	own.clLinkProgram = link_programs;
	own.clGetProgramInfo = program_info;
	own.clGetProgramBuildInfo = build_info;
	own.clCreateKernel = create_kernel;
	own.clCreateKernelsInProgram = create_kernels;
	own.clCloneKernel = clone_kernel;
	own.clRetainKernel = retain_kernel;
	own.clReleaseKernel = release_kernel;
	own.clGetKernelInfo = kernel_info;
	own.clGetKernelArgInfo = arg_info;
	*layer_ret = &own;

	const char *force = getenv("SPV2NIR_LAYER_FORCE");
	return IN_GO((goInit(force && strcmp(force, "1") == 0, getenv("SPV2NIR_LAYER_DUMP")), CL_SUCCESS));
}

// The calls that Go makes.

cl_int next_platform_devices(handle platform, cl_uint capacity, void *devices, cl_uint *count)
{
	return AS_HOST(next.clGetDeviceIDs((cl_platform_id)platform, CL_DEVICE_TYPE_ALL, capacity, devices, count));
}

cl_int next_device_info(handle device, cl_uint param, size_t capacity, void *value, size_t *size)
{
	return AS_HOST(next.clGetDeviceInfo((cl_device_id)device, param, capacity, value, size));
}

cl_int next_context_info(handle context, cl_uint param, size_t capacity, void *value, size_t *size)
{
	return AS_HOST(next.clGetContextInfo((cl_context)context, param, capacity, value, size));
}

cl_int next_program_info(handle program, cl_uint param, size_t capacity, void *value, size_t *size)
{
	return AS_HOST(next.clGetProgramInfo((cl_program)program, param, capacity, value, size));
}

cl_int next_build_info(handle program, handle device, cl_uint param, size_t capacity, void *value, size_t *size)
{
	return AS_HOST(next.clGetProgramBuildInfo((cl_program)program, (cl_device_id)device, param, capacity, value, size));
}

cl_int next_create_with_source(handle context, const char *text, handle *made)
{
	cl_int status;
	*made = (handle)AS_HOST(next.clCreateProgramWithSource((cl_context)context, 1, &text, NULL, &status));
	return status;
}

cl_int next_create_with_binary(handle context, cl_uint n, void *devices, size_t *sizes, void *binaries, handle *made)
{
	cl_int status;
	*made = (handle)AS_HOST(next.clCreateProgramWithBinary((cl_context)context, n, devices, sizes, binaries, NULL, &status));
	return status;
}

cl_int next_build(handle program, cl_uint n, void *devices, const char *options)
{
	return AS_HOST(next.clBuildProgram((cl_program)program, n, devices, options, NULL, NULL));
}

cl_int next_compile(handle program, cl_uint n, void *devices, const char *options)
{
	return AS_HOST(next.clCompileProgram((cl_program)program, n, devices, options, 0, NULL, NULL, NULL, NULL));
}

cl_int next_link(handle context, cl_uint n, void *devices, const char *options, cl_uint num_inputs, void *inputs, handle *made)
{
	cl_int status;
	*made = (handle)AS_HOST(next.clLinkProgram((cl_context)context, n, devices, options, num_inputs, inputs, NULL, NULL, &status));
	return status;
}

cl_int next_retain_program(handle program) { return AS_HOST(next.clRetainProgram((cl_program)program)); }

cl_int next_release_program(handle program) { return AS_HOST(next.clReleaseProgram((cl_program)program)); }

cl_int next_create_kernel(handle program, const char *name, handle *made)
{
	cl_int status;
	*made = (handle)AS_HOST(next.clCreateKernel((cl_program)program, name, &status));
	return status;
}

cl_int next_clone_kernel(handle kernel, handle *made)
{
	cl_int status;
	*made = (handle)AS_HOST(next.clCloneKernel((cl_kernel)kernel, &status));
	return status;
}

cl_int next_release_kernel(handle kernel) { return AS_HOST(next.clReleaseKernel((cl_kernel)kernel)); }

static cl_int run_once(cl_context context, cl_device_id device, cl_kernel kernel)
{
	static const size_t one = 1;
	cl_int status;
	cl_command_queue queue = next.clCreateCommandQueue(context, device, 0, &status);
	if (status != CL_SUCCESS)
		return status;
	status = next.clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
	if (status == CL_SUCCESS)
		status = next.clFinish(queue);
	next.clReleaseCommandQueue(queue);
	return status;
}

cl_int next_run_once(handle context, handle device, handle kernel)
{
	return AS_HOST(run_once((cl_context)context, (cl_device_id)device, (cl_kernel)kernel));
}
