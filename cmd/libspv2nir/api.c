//go:build capi

// The public functions. Each checks its pointers and calls Go, as a guest of the caller's thread.

#include <stdlib.h>
#include <string.h>

#include "../../internal/guest/guest.h"
#include "_cgo_export.h"

// An allocation has a header, which links it to the next that is freed with it.
union header {
	union header *next;
	max_align_t alignment;
};

void *spv2nir_allocate(void *owner, size_t size)
{
	union header *block = calloc(1, sizeof *block + size);
	if (!block)
		return NULL;
	if (owner) {
		union header *first = (union header *)owner - 1;
		block->next = first->next;
		first->next = block;
	}
	return block + 1;
}

void spv2nir_free(void *result)
{
	union header *block = result ? (union header *)result - 1 : NULL;
	while (block) {
		union header *next = block->next;
		free(block);
		block = next;
	}
}

static spv2nir_status bad_argument(char **message)
{
	static const char text[] = "an argument is NULL";
	if (!message)
		return SPV2NIR_BAD_ARGUMENT;
	*message = spv2nir_allocate(NULL, sizeof text);
	if (*message)
		strcpy(*message, text);
	return SPV2NIR_BAD_ARGUMENT;
}

#define IN_GO(call) ({ \
	struct host_state host; \
	guest_enter(&host); \
	spv2nir_status status = (call); \
	guest_leave(&host); \
	status; \
})

// CHECKED is IN_GO if the pointers are there.
#define CHECKED(present, call) ((present) ? IN_GO(call) : bad_argument(message))

// Programs and kernels are numbers to Go, which it gives out as pointers to nothing.
#define NUMBER(object) ((uintptr_t)(object))
#define RESULT(pointer) ((uintptr_t *)(pointer))

spv2nir_status spv2nir_open(const void *data, size_t size, spv2nir_program **program, char **message)
{
	return CHECKED((data || !size) && program, spv2nir_go_open((void *)data, size, RESULT(program), message));
}

spv2nir_status spv2nir_link(spv2nir_program *const *parts, size_t count, spv2nir_program **program, char **message)
{
	return CHECKED(parts && count && program, spv2nir_go_link(RESULT(parts), count, RESULT(program), message));
}

void spv2nir_program_free(spv2nir_program *program)
{
	if (program)
		IN_GO(spv2nir_go_release(NUMBER(program)));
}

spv2nir_status spv2nir_spec_constants(spv2nir_program *program, spv2nir_spec_constant **list, size_t *count, char **message)
{
	return CHECKED(list && count, spv2nir_go_spec_constants(NUMBER(program), list, count, message));
}

spv2nir_status spv2nir_describe(spv2nir_program *program, const spv2nir_options *options, spv2nir_kernel_info **list, size_t *count, char **message)
{
	return CHECKED(list && count, spv2nir_go_describe(NUMBER(program), (spv2nir_options *)options, list, count, message));
}

spv2nir_status spv2nir_compile(spv2nir_program *program, const char *name, const spv2nir_options *options, spv2nir_kernel **kernel, char **message)
{
	return CHECKED(kernel, spv2nir_go_compile(NUMBER(program), (char *)name, (spv2nir_options *)options, RESULT(kernel), message));
}

void spv2nir_kernel_free(spv2nir_kernel *kernel)
{
	if (kernel)
		IN_GO(spv2nir_go_release(NUMBER(kernel)));
}

spv2nir_status spv2nir_kernel_describe(spv2nir_kernel *kernel, spv2nir_kernel_info **info, char **message)
{
	return CHECKED(info, spv2nir_go_kernel_describe(NUMBER(kernel), info, message));
}

spv2nir_status spv2nir_kernel_write(spv2nir_kernel *kernel, spv2nir_format format, char **data, size_t *size, char **message)
{
	return CHECKED(data, spv2nir_go_kernel_write(NUMBER(kernel), format, data, size, message));
}

spv2nir_status spv2nir_kernel_fill_data(spv2nir_kernel *kernel, void *memory, size_t size, uint64_t address, char **message)
{
	return CHECKED(memory || !size, spv2nir_go_fill_data(NUMBER(kernel), memory, size, address, message));
}

spv2nir_status spv2nir_decode_printf(spv2nir_kernel *kernel, const void *buffer, size_t buffer_size, char **text, size_t *size, char **message)
{
	return CHECKED(buffer && text, spv2nir_go_decode_printf(NUMBER(kernel), (void *)buffer, buffer_size, text, size, message));
}

spv2nir_status spv2nir_opencl_c(spv2nir_program *program, const spv2nir_options *options, const spv2nir_device *device, spv2nir_source **source, char **message)
{
	return CHECKED(source, spv2nir_go_opencl_c(NUMBER(program), (spv2nir_options *)options, (spv2nir_device *)device, source, message));
}
