// application LAYER SAMPLES MODULES uses SPIR-V as any host would, and ends at the first surprise.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <assert.h>
#include <dlfcn.h>
#include <fenv.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#define OK(call) assert((call) == CL_SUCCESS)

static const char *samples, *modules;
static cl_platform_id platform;
static cl_device_id device;
static cl_context context;

struct module {
	char bytes[1 << 14];
	size_t size;
};

static struct module read_module(const char *dir, const char *name)
{
	char path[4096];
	snprintf(path, sizeof path, "%s/%s", dir, name);
	FILE *file = fopen(path, "rb");
	assert(file);
	struct module m;
	m.size = fread(m.bytes, 1, sizeof m.bytes, file);
	fclose(file);
	return m;
}

static cl_program open_module(const char *dir, const char *name)
{
	struct module m = read_module(dir, name);
	cl_int status;
	cl_program program = clCreateProgramWithIL(context, m.bytes, m.size, &status);
	OK(status);
	return program;
}

// run launches one work-item. Each argument is a buffer of one word of out, the last of all the rest.
static void run(cl_program program, const char *name, cl_uint num_args, cl_uint *out, size_t words)
{
	cl_int status;
	cl_kernel kernel = clCreateKernel(program, name, &status);
	OK(status);
	cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
	cl_mem buffers[num_args];
	for (cl_uint i = 0; i < num_args; i++) {
		buffers[i] = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4 * (i + 1 < num_args ? 1 : words - i), out + i, NULL);
		OK(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]));
	}
	OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL));
	for (cl_uint i = 0; i < num_args; i++) {
		OK(clEnqueueReadBuffer(queue, buffers[i], CL_TRUE, 0, 4 * (i + 1 < num_args ? 1 : words - i), out + i, 0, NULL, NULL));
		clReleaseMemObject(buffers[i]);
	}
	clReleaseCommandQueue(queue);
	OK(clReleaseKernel(kernel));
}

static volatile sig_atomic_t signals_seen;

// This handler needs more stack than a goroutine has.
static void on_signal(int signal)
{
	volatile char room[1 << 15];
	for (size_t i = 0; i < sizeof room; i += 64)
		room[i] = signal;
	signals_seen = 1;
}

static void set_odd_float_mode(void)
{
	fesetround(FE_UPWARD);
#ifdef __SSE__
	_mm_setcsr(_mm_getcsr() | 0x8040); // flush denormal results and operands
#endif
}

static void check_odd_float_mode(void)
{
	assert(fegetround() == FE_UPWARD);
#ifdef __SSE__
	assert((_mm_getcsr() & 0x8040) == 0x8040);
#endif
}

// The library is loaded by hand first, as PoCL installs handlers of its own.
static void test_loading(const char *library)
{
	const int handled[] = {SIGSEGV, SIGPIPE, SIGINT, SIGALRM};
	for (size_t i = 0; i < sizeof handled / sizeof *handled; i++)
		sigaction(handled[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
	struct sigaction before[32] = {0}, after;
	for (int i = 1; i < 32; i++)
		sigaction(i, NULL, &before[i]);
	set_odd_float_mode();
	assert(dlopen(library, RTLD_NOW));
	check_odd_float_mode();
	fesetenv(FE_DFL_ENV);
	for (int i = 1; i < 32; i++) {
		sigaction(i, NULL, &after);
		assert(after.sa_handler == before[i].sa_handler && after.sa_flags == before[i].sa_flags);
	}
	signal(SIGSEGV, SIG_DFL);
}

// The thread is new, so this is also its first call into Go.
static void *test_host_state(void *unused)
{
	sigset_t mask;
	sigemptyset(&mask);
	sigaddset(&mask, SIGCHLD);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	set_odd_float_mode();
	cl_program program = open_module(modules, "folded.spv");
	OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	check_odd_float_mode();
	fesetenv(FE_DFL_ENV);

	stack_t stack;
	sigaltstack(NULL, &stack);
	pthread_sigmask(SIG_SETMASK, NULL, &mask);
	assert(stack.ss_flags == SS_DISABLE && sigismember(&mask, SIGCHLD) && !sigismember(&mask, SIGINT));
	cl_uint out[2] = {0};
	run(program, "k", 1, out, 2);
	assert(out[0] == 1 << 9 && out[1] == 0x3f800000);
	OK(clReleaseProgram(program));
	return unused;
}

static void CL_CALLBACK on_built(cl_program program, void *calls)
{
	cl_build_status status;
	OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL));
	assert(status == CL_BUILD_SUCCESS);
	++*(int *)calls;
}

static void test_queries(void)
{
	char text[1 << 14];
	OK(clGetDeviceInfo(device, CL_DEVICE_IL_VERSION, sizeof text, text, NULL));
	assert(strstr(text, "SPIR-V_1.6"));
	assert(clGetDeviceInfo(device, CL_DEVICE_IL_VERSION, 3, text, NULL) == CL_INVALID_VALUE);
	OK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof text, text, NULL));
	assert(strstr(text, "cl_khr_il_program"));

	cl_int status;
	assert(!clCreateProgramWithIL(context, NULL, 4, &status) && status == CL_INVALID_VALUE);
	struct module m = read_module(samples, "saxpy.spv");
	clCreateProgramWithILKHR_fn create = clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR");
	cl_program program = create(context, m.bytes, m.size, NULL);
	size_t size;
	OK(clGetProgramInfo(program, CL_PROGRAM_IL, sizeof text, text, &size));
	assert(size == m.size && memcmp(text, m.bytes, size) == 0);
	int calls = 0;
	assert(clBuildProgram(program, 1, NULL, NULL, NULL, NULL) == CL_INVALID_VALUE);
	assert(clBuildProgram(program, 0, NULL, NULL, NULL, &calls) == CL_INVALID_VALUE);
	assert(clBuildProgram(program, 0, NULL, "-no-such-option", NULL, NULL) == CL_INVALID_BUILD_OPTIONS);
	OK(clBuildProgram(program, 1, &device, "-Dsaxpy=other -cl-mad-enable", on_built, &calls));
	assert(calls == 1);

	cl_kernel kernel;
	cl_program owner;
	OK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
	OK(clRetainKernel(kernel));
	OK(clReleaseKernel(kernel));
	OK(clReleaseProgram(program));
	OK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof owner, &owner, NULL));
	OK(clGetProgramInfo(owner, CL_PROGRAM_KERNEL_NAMES, sizeof text, text, NULL));
	assert(owner == program && strcmp(text, "saxpy") == 0);
	OK(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
	assert(strcmp(text, "float*") == 0);
	OK(clReleaseKernel(kernel));
}

static cl_program reloaded(cl_program program)
{
	size_t size;
	OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
	const unsigned char *binary = malloc(size);
	OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
	OK(clReleaseProgram(program));
	cl_int status = 1;
	program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, &status, NULL);
	OK(status);
	free((void *)binary);
	return program;
}

static void test_binary(void)
{
	cl_program program = open_module(samples, "spec.spv");
	OK(clSetProgramSpecializationConstant(program, 1, 4, &(cl_uint){41}));
	OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	program = reloaded(program);
	OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	cl_uint out[2] = {0};
	run(program, "store", 2, out, 2);
	assert(out[0] == 41 && out[1] == 0x3f000000);
	OK(clReleaseProgram(program));
}

static void test_names(void)
{
	const char *name = "a.b/c@größe */ sin";
	cl_program program = open_module(modules, "named.spv");
	OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	char text[64];
	OK(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof text, text, NULL));
	cl_uint out = 0;
	run(program, name, 1, &out, 1);
	assert(out == 5 && strcmp(text, name) == 0);
	OK(clReleaseProgram(program));
}

static void test_link_with_source(void)
{
	const char *source = "int scale(int x) { return 3 * x; }";
	cl_program parts[] = {open_module(modules, "caller.spv"), clCreateProgramWithSource(context, 1, &source, NULL, NULL)};
	for (int i = 0; i < 2; i++)
		OK(clCompileProgram(parts[i], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
	parts[0] = reloaded(parts[0]);

	cl_int status;
	char log[1024];
	cl_program program = clLinkProgram(context, 0, NULL, NULL, 1, parts, NULL, NULL, &status);
	OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
	assert(status == CL_LINK_PROGRAM_FAILURE && strstr(log, "unresolved function \"scale\""));
	OK(clReleaseProgram(program));

	int calls = 0;
	program = clLinkProgram(context, 0, NULL, NULL, 2, parts, on_built, &calls, &status);
	OK(status);
	for (int i = 0; i < 2; i++)
		OK(clReleaseProgram(parts[i]));
	cl_uint out = 0;
	run(program, "k", 1, &out, 1);
	assert(calls == 1 && out == 21);
	OK(clReleaseProgram(program));
}

// Compiling translates a module, and does not wait for the driver's compiler.
static void *churn(void *count)
{
	struct module m = read_module(samples, "tour.spv");
	for (int i = 0; i < *(int *)count; i++) {
		cl_program program = clCreateProgramWithIL(context, m.bytes, m.size, NULL);
		OK(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
		OK(clReleaseProgram(program));
	}
	return NULL;
}

static void in_threads(int n, void *(*work)(void *), void *argument)
{
	pthread_t threads[n];
	for (int i = 0; i < n; i++)
		pthread_create(&threads[i], NULL, work, argument);
	for (int i = 0; i < n; i++)
		pthread_join(threads[i], NULL);
}

static cl_uint context_references(void)
{
	cl_uint count;
	OK(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL));
	return count;
}

static void test_many_programs(void)
{
	in_threads(8, churn, &(int){50});
	cl_uint references = context_references();
	size_t heap = mallinfo2().uordblks;
	setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
	in_threads(8, churn, &(int){1000});
	churn(&(int){2000});
	setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
	assert(signals_seen && context_references() <= references && mallinfo2().uordblks < heap + 16 * 10000);
}

int main(int argc, char **argv)
{
	assert(argc == 4);
	samples = argv[2];
	modules = argv[3];
	test_loading(argv[1]);
	OK(clGetPlatformIDs(1, &platform, NULL));
	OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	test_queries();
	in_threads(4, test_host_state, NULL);
	test_names();
	test_binary();
	test_link_with_source();
	test_many_programs();
	return 0;
}
