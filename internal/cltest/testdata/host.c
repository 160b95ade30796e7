// host SOURCE OPTIONS MEMORY builds OpenCL C and makes one launch for each line of its input:
//
//	KERNEL GLOBAL LOCAL COUNT SIZE...
//
// The buffers of all launches lie one after the other in the file MEMORY, which is changed in place.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void check(cl_int status, const char *what)
{
	if (status != CL_SUCCESS) {
		fprintf(stderr, "%s: error %d\n", what, status);
		exit(1);
	}
}

static char *map(const char *path, size_t *size)
{
	int file = open(path, O_RDWR);
	*size = lseek(file, 0, SEEK_END);
	return mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
}

int main(int argc, char **argv)
{
	check(argc - 4, "the number of arguments");
	cl_int status;
	cl_platform_id platform;
	cl_device_id device;
	check(clGetPlatformIDs(1, &platform, NULL), "platform");
	check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "device");
	cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
	check(status, "context");
	cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
	check(status, "queue");

	size_t size;
	const char *source = map(argv[1], &size);
	cl_program program = clCreateProgramWithSource(context, 1, &source, &size, &status);
	status = clBuildProgram(program, 0, NULL, argv[2], NULL, NULL);
	if (status != CL_SUCCESS) {
		static char log[1 << 20];
		clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
		check(status, log);
	}

	char *memory = map(argv[3], &size);
	char name[256];
	size_t global, local, count;
	while (scanf("%255s %zu %zu %zu", name, &global, &local, &count) == 4) {
		cl_kernel kernel = clCreateKernel(program, name, &status);
		check(status, name);
		cl_mem buffers[count + 1];
		size_t sizes[count + 1];
		char *start = memory;
		for (size_t i = 0; i < count; i++) {
			check(scanf("%zu", &sizes[i]) - 1, "a size");
			buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizes[i], memory, &status);
			check(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), name);
			memory += sizes[i];
		}
		check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL), name);
		for (size_t i = 0; i < count; i++) {
			check(clEnqueueReadBuffer(queue, buffers[i], CL_TRUE, 0, sizes[i], start, 0, NULL, NULL), name);
			start += sizes[i];
		}
		check(clFinish(queue), name);
	}
	return 0;
}
