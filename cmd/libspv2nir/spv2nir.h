/*
 * spv2nir translates SPIR-V compute kernels to an optimized IR, or to OpenCL C.
 *
 * Each function that can fail returns a status. If its last argument is not NULL, it gets a message
 * that names the cause and the place, or NULL on success. Other results are written only on success.
 *
 * Programs and kernels never change, so any number of threads may use one. No call changes the
 * caller's floating-point mode or depends on it, and no argument is used after a call has returned.
 */

#ifndef SPV2NIR_H
#define SPV2NIR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum spv2nir_status {
	SPV2NIR_OK,
	SPV2NIR_INVALID,      /* the input or an option is malformed */
	SPV2NIR_UNSUPPORTED,  /* the input may be right, but cannot be handled, or not for this target */
	SPV2NIR_LIMIT,        /* the input would cost more than is allowed */
	SPV2NIR_BAD_ARGUMENT, /* a pointer is NULL, or an object has been freed */
	SPV2NIR_FAILED        /* anything else, such as a libclc that cannot be read */
} spv2nir_status;

/* Frees a message, a text, a list or a source, with all that it points to. NULL is ignored. */
void spv2nir_free(void *result);

/* Programs */

typedef struct spv2nir_program spv2nir_program;

/* Reads a module: SPIR-V in either byte order, or the IR's text or binary form. */
spv2nir_status spv2nir_open(const void *data, size_t size, spv2nir_program **program, char **message);

/* Makes a program in which each of the given ones may import what the others export. */
spv2nir_status spv2nir_link(spv2nir_program *const *parts, size_t count, spv2nir_program **program, char **message);

/* What was made from a program stays valid after this. NULL is ignored. */
void spv2nir_program_free(spv2nir_program *program);

typedef struct spv2nir_spec_constant {
	uint32_t id;
	uint32_t size;  /* in bytes */
	uint64_t value; /* its bits, zero-extended */
} spv2nir_spec_constant;

/* Lists the specialization constants, with their default values. */
spv2nir_status spv2nir_spec_constants(spv2nir_program *program, spv2nir_spec_constant **list, size_t *count, char **message);

/* Options */

/* What a kernel may need, and a device may lack. */
enum {
	SPV2NIR_FEATURE_FP16 = 1 << 0,
	SPV2NIR_FEATURE_FP64 = 1 << 1,
	SPV2NIR_FEATURE_INT64 = 1 << 2,
	SPV2NIR_FEATURE_INT64_ATOMICS = 1 << 3,
	SPV2NIR_FEATURE_FLOAT_ATOMICS = 1 << 4,
	SPV2NIR_FEATURE_IMAGES = 1 << 5,
	SPV2NIR_FEATURE_GENERIC_POINTERS = 1 << 6,
	SPV2NIR_FEATURE_SUBGROUPS = 1 << 7,
	SPV2NIR_FEATURE_WORKGROUP_COLLECTIVES = 1 << 8,
	SPV2NIR_FEATURE_PIPES = 1 << 9,
	SPV2NIR_FEATURE_DEVICE_ENQUEUE = 1 << 10,
	SPV2NIR_FEATURE_FUNCTION_POINTERS = 1 << 11
};

/* What a back end may want rewritten into simpler instructions. */
enum {
	SPV2NIR_LOWER_WIDE_VECTORS = 1 << 0,
	SPV2NIR_LOWER_SMALL_BITS = 1 << 1,
	SPV2NIR_LOWER_INT64 = 1 << 2,
	SPV2NIR_LOWER_CONVERSIONS = 1 << 3,
	SPV2NIR_LOWER_WORK_ITEMS = 1 << 4,
	SPV2NIR_LOWER_FUSED_OPS = 1 << 5
};

/* Math that is to be one instruction, and not a library function. */
enum {
	SPV2NIR_NATIVE_LDEXP = 1 << 0,
	SPV2NIR_NATIVE_FMOD = 1 << 1,
	SPV2NIR_NATIVE_HALF_MATH = 1 << 2
};

/*
 * Start from SPV2NIR_DEFAULT_OPTIONS, which compile for a device that has everything. So does a
 * NULL pointer. Later versions may add fields at the end, and tell them by the size.
 */
typedef struct spv2nir_options {
	size_t size;
	const spv2nir_spec_constant *spec; /* only the id and the value are read */
	size_t num_spec;
	const char *preset; /* like "gpu" */
	const char *passes; /* to run afterwards, like "structurize,explicit-io" */
	const char *libclc; /* a path or "none", in place of the built-in math library */
	uint32_t lacks;     /* SPV2NIR_FEATURE_ bits */
	uint32_t lower;     /* SPV2NIR_LOWER_ bits */
	uint32_t native;    /* SPV2NIR_NATIVE_ bits */
	bool no_lower;      /* translate, and neither link nor optimize */
	bool keep_builtins; /* leave a call of math that no library defines */
	bool relaxed_math;  /* -cl-fast-relaxed-math */
	bool no_fma, flush_denormals, no_printf;
} spv2nir_options;

#define SPV2NIR_DEFAULT_OPTIONS {sizeof(spv2nir_options), NULL, 0, NULL, NULL, NULL, 0, 0, 0, false, false, false, false, false, false}

/* Kernels */

typedef enum spv2nir_arg_kind {
	SPV2NIR_ARG_VALUE,
	SPV2NIR_ARG_BUFFER,
	SPV2NIR_ARG_LOCAL,
	SPV2NIR_ARG_IMAGE,
	SPV2NIR_ARG_SAMPLER,
	SPV2NIR_ARG_PIPE,
	SPV2NIR_ARG_QUEUE
} spv2nir_arg_kind;

/* No string is NULL. One is empty where the module does not say. */
typedef struct spv2nir_arg {
	const char *name;
	const char *type_name;  /* like "float4*" */
	const char *qualifiers; /* like "const restrict" */
	const char *space;      /* of a pointer: "global", "constant" or "local" */
	spv2nir_arg_kind kind;
	uint64_t offset, size, align; /* in the block of all arguments */
} spv2nir_arg;

typedef struct spv2nir_kernel_info {
	const char *name;
	const spv2nir_arg *args;
	size_t num_args;
	uint64_t args_size;
	uint64_t local_mem_size, local_mem_align, private_mem_size;
	uint64_t data_size, data_align; /* of the block of program-scope variables */
	uint32_t workgroup_size[3], workgroup_size_hint[3], subgroup_size; /* 0 where none is asked for */
	uint32_t features;              /* the SPV2NIR_FEATURE_ bits that it needs */
	bool is_initializer, is_finalizer; /* to be launched once, before or after all others */
} spv2nir_kernel_info;

/* Describes each kernel of a program. With no_lower that is quick, but private memory is overstated. */
spv2nir_status spv2nir_describe(spv2nir_program *program, const spv2nir_options *options,
				spv2nir_kernel_info **list, size_t *count, char **message);

typedef struct spv2nir_kernel spv2nir_kernel;

/* Compiles one kernel. The name may be NULL if the program has just one. */
spv2nir_status spv2nir_compile(spv2nir_program *program, const char *name, const spv2nir_options *options,
			       spv2nir_kernel **kernel, char **message);

/* NULL is ignored. */
void spv2nir_kernel_free(spv2nir_kernel *kernel);

spv2nir_status spv2nir_kernel_describe(spv2nir_kernel *kernel, spv2nir_kernel_info **info, char **message);

typedef enum spv2nir_format {
	SPV2NIR_FORMAT_TEXT,
	SPV2NIR_FORMAT_JSON,
	SPV2NIR_FORMAT_BINARY
} spv2nir_format;

/* Writes a kernel's IR. A NUL follows it, which the size does not count. The size may be NULL. */
spv2nir_status spv2nir_kernel_write(spv2nir_kernel *kernel, spv2nir_format format, char **data, size_t *size, char **message);

/* Writes the first content of the program-scope variables, for a device that sees the memory at an address. */
spv2nir_status spv2nir_kernel_fill_data(spv2nir_kernel *kernel, void *memory, size_t size, uint64_t address, char **message);

/*
 * Gives the text that a kernel has printed, like spv2nir_kernel_write. Before the launch the buffer
 * begins with the little-endian 32-bit number 4.
 */
spv2nir_status spv2nir_decode_printf(spv2nir_kernel *kernel, const void *buffer, size_t buffer_size,
				     char **text, size_t *size, char **message);

/* OpenCL C */

typedef struct spv2nir_device {
	int version; /* the latest OpenCL C that it compiles: 120, 200 or 300 */
	/* Its extensions and features between spaces, like "cl_khr_fp64 __opencl_c_int64 __opencl_c_images". */
	const char *features;
} spv2nir_device;

typedef struct spv2nir_source_kernel {
	const char *name;   /* in the module */
	const char *symbol; /* in the source, which differs if OpenCL C cannot have the name */
} spv2nir_source_kernel;

typedef struct spv2nir_source {
	const char *text;
	int version; /* the OpenCL C to build it as */
	const spv2nir_source_kernel *kernels;
	size_t num_kernels;
} spv2nir_source;

/*
 * Writes a whole program as OpenCL C. Without a device, it is for one with all that the options do
 * not lack. Of the other options only spec, no_fma and flush_denormals apply.
 */
spv2nir_status spv2nir_opencl_c(spv2nir_program *program, const spv2nir_options *options, const spv2nir_device *device,
				spv2nir_source **source, char **message);

#ifdef __cplusplus
}
#endif

#endif
