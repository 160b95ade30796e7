// driver FOLDED, run in the folder of the samples, makes each call and ends at the first surprise.

#include <assert.h>
#include <fenv.h>
#include <spv2nir.h>
#include <stdio.h>
#include <string.h>

static char *message;

#define OK(call) assert((call) == SPV2NIR_OK && !message)
#define FAILS(status, text, call) (assert((call) == (status) && strstr(message, text)), spv2nir_free(message))

static spv2nir_program *open_file(const char *path)
{
	static char module[1 << 16];
	FILE *file = fopen(path, "rb");
	spv2nir_program *program;
	OK(spv2nir_open(module, fread(module, 1, sizeof module, file), &program, &message));
	memset(module, 0, sizeof module);
	fclose(file);
	return program;
}

static bool ir_has(spv2nir_program *program, const spv2nir_options *options, spv2nir_format format, const char *part)
{
	spv2nir_kernel *kernel;
	char *text;
	OK(spv2nir_compile(program, NULL, options, &kernel, &message));
	OK(spv2nir_kernel_write(kernel, format, &text, NULL, &message));
	bool found = strstr(text, part);
	spv2nir_free(text);
	spv2nir_kernel_free(kernel);
	return found;
}

static void test_errors(void)
{
	spv2nir_program *program;
	spv2nir_kernel *kernel;
	FAILS(SPV2NIR_INVALID, "OpenCL C source", spv2nir_open("kernel void k() {}", 18, &program, &message));
	FAILS(SPV2NIR_BAD_ARGUMENT, "NULL", spv2nir_open(NULL, 4, &program, &message));
	assert(spv2nir_open(NULL, 0, &program, NULL) == SPV2NIR_INVALID);

	program = open_file("histogram.spv");
	spv2nir_options options = SPV2NIR_DEFAULT_OPTIONS;
	FAILS(SPV2NIR_INVALID, "several kernels", spv2nir_compile(program, NULL, NULL, &kernel, &message));
	options.lacks = SPV2NIR_FEATURE_FP64;
	FAILS(SPV2NIR_UNSUPPORTED, "fp64", spv2nir_compile(program, "halve", &options, &kernel, &message));
	options.passes = "dce, no-such-pass";
	FAILS(SPV2NIR_INVALID, "no-such-pass", spv2nir_compile(program, "weigh", &options, &kernel, &message));
	options.size = 0;
	FAILS(SPV2NIR_BAD_ARGUMENT, "SPV2NIR_DEFAULT_OPTIONS", spv2nir_compile(program, "weigh", &options, &kernel, &message));

	spv2nir_source *source;
	spv2nir_device old = {120, "cl_khr_fp64 __opencl_c_int64"};
	FAILS(SPV2NIR_UNSUPPORTED, "global_variables", spv2nir_opencl_c(program, NULL, &old, &source, &message));
	spv2nir_program_free(program);
	FAILS(SPV2NIR_BAD_ARGUMENT, "freed", spv2nir_compile(program, "weigh", NULL, &kernel, &message));
}

static void test_link(void)
{
	spv2nir_program *parts[] = {open_file("link-main.spv"), open_file("link-lib.spv")}, *program;
	OK(spv2nir_link(parts, 2, &program, &message));
	spv2nir_program_free(parts[0]);
	spv2nir_program_free(parts[1]);

	spv2nir_kernel *kernel;
	spv2nir_kernel_info *info;
	int calls = 0;
	OK(spv2nir_compile(program, "use", NULL, &kernel, &message));
	OK(spv2nir_kernel_describe(kernel, &info, &message));
	assert(info->num_args == 1 && info->args[0].kind == SPV2NIR_ARG_BUFFER && strcmp(info->args[0].space, "global") == 0);
	OK(spv2nir_kernel_fill_data(kernel, &calls, sizeof calls, 0x1000, &message));
	assert(info->data_size == sizeof calls && calls == 40);
	spv2nir_free(info);

	char *binary;
	size_t size;
	OK(spv2nir_kernel_write(kernel, SPV2NIR_FORMAT_BINARY, &binary, &size, &message));
	OK(spv2nir_open(binary, size, &program, &message));
	assert(ir_has(program, NULL, SPV2NIR_FORMAT_JSON, "\"use\""));
}

static void test_spec_constants(void)
{
	spv2nir_program *program = open_file("spec.spv");
	spv2nir_options options = SPV2NIR_DEFAULT_OPTIONS;
	spv2nir_spec_constant *list;
	OK(spv2nir_spec_constants(program, &list, &options.num_spec, &message));
	assert(options.num_spec == 2 && list[0].id == 1 && list[0].size == 4 && list[0].value == 3);
	list[0].value = 0xabcd;
	options.spec = list;
	assert(ir_has(program, &options, SPV2NIR_FORMAT_TEXT, "0x0000abcd"));

	spv2nir_source *source;
	OK(spv2nir_opencl_c(program, &options, NULL, &source, &message));
	assert(strstr(source->text, "43981u") && source->version == 120 && strcmp(source->kernels[0].symbol, "store") == 0);
}

// The kernel prints "item %zu: %.1v2hlf\n".
static void test_printf(void)
{
	spv2nir_kernel *kernel;
	OK(spv2nir_compile(open_file("tour.spv"), NULL, NULL, &kernel, &message));
	struct {
		uint32_t used, format;
		uint64_t item;
		float lanes[2];
	} buffer = {sizeof buffer, 1, 7, {0.5f, 2}};
	char *text;
	size_t size;
	OK(spv2nir_decode_printf(kernel, &buffer, sizeof buffer, &text, &size, &message));
	assert(strcmp(text, "item 7: 0.5,2.0\n") == 0 && size == strlen(text));
	FAILS(SPV2NIR_INVALID, "printf buffer", spv2nir_decode_printf(kernel, &buffer, 8, &text, &size, &message));
}

// The kernel stores 1 + 0x1p-30f.
static void test_float_mode(const char *path)
{
	fesetround(FE_UPWARD);
	assert(ir_has(open_file(path), NULL, SPV2NIR_FORMAT_TEXT, "0x3f800000"));
	assert(fegetround() == FE_UPWARD);
}

int main(int argc, char **argv)
{
	assert(argc == 2);
	test_errors();
	test_link();
	test_spec_constants();
	test_printf();
	test_float_mode(argv[1]);
	return 0;
}
