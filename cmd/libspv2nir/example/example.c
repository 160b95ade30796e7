// This example lists the kernels of a module, and prints the first as IR for a GPU and all as OpenCL C.
//
//	cc example.c $(pkg-config --cflags --libs spv2nir) -o example && ./example kernel.spv

#include <spv2nir.h>
#include <stdio.h>
#include <stdlib.h>

static char *message;

static void check(spv2nir_status status)
{
	if (status != SPV2NIR_OK) {
		fprintf(stderr, "%s\n", message);
		exit(1);
	}
}

static spv2nir_program *open_file(const char *path)
{
	FILE *file = fopen(path, "rb");
	if (!file) {
		perror(path);
		exit(1);
	}
	fseek(file, 0, SEEK_END);
	size_t size = ftell(file);
	rewind(file);
	void *module = malloc(size);
	spv2nir_program *program;
	check(spv2nir_open(module, fread(module, 1, size, file), &program, &message));
	free(module);
	fclose(file);
	return program;
}

int main(int argc, char **argv)
{
	if (argc != 2) {
		fprintf(stderr, "usage: example FILE\n");
		return 2;
	}
	spv2nir_program *program = open_file(argv[1]);

	spv2nir_kernel_info *kernels;
	size_t count;
	check(spv2nir_describe(program, NULL, &kernels, &count, &message));
	for (size_t i = 0; i < count; i++) {
		printf("kernel %s\n", kernels[i].name);
		for (size_t j = 0; j < kernels[i].num_args; j++) {
			const spv2nir_arg *arg = &kernels[i].args[j];
			printf("  %s %s at %d\n", arg->type_name, arg->name, (int)arg->offset);
		}
	}

	spv2nir_options options = SPV2NIR_DEFAULT_OPTIONS;
	options.preset = "gpu";
	options.lacks = SPV2NIR_FEATURE_FP16 | SPV2NIR_FEATURE_GENERIC_POINTERS;
	spv2nir_kernel *kernel;
	char *text;
	check(spv2nir_compile(program, kernels[0].name, &options, &kernel, &message));
	check(spv2nir_kernel_write(kernel, SPV2NIR_FORMAT_TEXT, &text, NULL, &message));
	printf("\n%s\n", text);

	spv2nir_source *source;
	check(spv2nir_opencl_c(program, &options, NULL, &source, &message));
	printf("%s", source->text);

	spv2nir_free(source);
	spv2nir_free(text);
	spv2nir_free(kernels);
	spv2nir_kernel_free(kernel);
	spv2nir_program_free(program);
	return 0;
}
