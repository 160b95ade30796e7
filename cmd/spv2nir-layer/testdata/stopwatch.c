// stopwatch MODULE prints the seconds of CPU time that the layer takes for a module, and then those
// of the driver's build. It first builds with an option that the driver refuses at once, which
// leaves only the layer's work, in a process that has not translated before.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <assert.h>
#include <stdio.h>
#include <time.h>

static double now(void) { return (double)clock() / CLOCKS_PER_SEC; }

int main(int argc, char **argv)
{
	static char module[1 << 26];
	assert(argc == 2);
	FILE *file = fopen(argv[1], "rb");
	assert(file);
	size_t size = fread(module, 1, sizeof module, file);

	cl_platform_id platform;
	cl_device_id device;
	assert(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
	assert(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS);
	cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);

	double start = now();
	cl_program program = clCreateProgramWithIL(context, module, size, NULL);
	assert(clBuildProgram(program, 0, NULL, "-no-such-option", NULL, NULL) == CL_INVALID_BUILD_OPTIONS);
	double translation = now() - start;

	start = now();
	assert(clBuildProgram(program, 0, NULL, NULL, NULL, NULL) == CL_SUCCESS);
	printf("%f %f\n", translation, now() - start - translation);
	return 0;
}
