package spv2nir_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/nir"
)

func open(path string) *spv2nir.Program {
	data, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	program, err := spv2nir.Open(data, nir.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	return program
}

// A small driver builds each kernel of an application's module for its device.
func Example() {
	device := spv2nir.Options{Target: nir.Target{Lacks: nir.FeatureFP64 | nir.FeatureImages}}

	module, err := os.ReadFile("testdata/histogram.spv")
	if err != nil {
		log.Fatal(err)
	}
	program, err := spv2nir.Open(module, nir.Limits{}) // clCreateProgramWithIL
	if err != nil {
		log.Fatal(err)
	}

	var globals []byte // stands for device memory, which all kernels of the program share
	for _, name := range program.Kernels() {
		kernel, err := program.Compile(context.Background(), name, device) // clCreateKernel
		if errors.Is(err, nir.ErrUnsupported) {
			fmt.Println(name, "does not run on this device")
			continue
		} else if err != nil {
			log.Fatal(err)
		}

		if globals == nil {
			globals = make([]byte, kernel.Data.Size)
			if err := kernel.Data.Fill(globals, 0x10000); err != nil {
				log.Fatal(err)
			}
		}

		fmt.Println(name, "in groups of", kernel.Entry.WorkgroupSize, "with", kernel.LocalMemSize, "bytes of local memory")
		for _, arg := range kernel.Args { // clSetKernelArg
			fmt.Printf("  %-6v at %2d: %v\n", arg.Kind, arg.Offset, arg)
		}
		// kernel.Shader now goes to the back end.
	}
	// Output:
	// histogram in groups of [4 1 1] with 16 bytes of local memory
	//   buffer at  0: global const uint* in
	//   value  at  8: binning b
	//   local  at 16: local uint* bins
	//   buffer at 24: global volatile uint* out
	// weigh in groups of [0 0 0] with 0 bytes of local memory
	//   buffer at  0: global uint* out
	// halve does not run on this device
}

func ExampleLink() {
	program, err := spv2nir.Link(open("testdata/link-main.spv"), open("testdata/link-lib.spv"))
	if err != nil {
		log.Fatal(err)
	}
	kernel, err := program.Compile(context.Background(), "use", spv2nir.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(kernel.Shader.Funcs), "function, and the variable", kernel.Data.Vars[0].Name)
	// Output: 1 function, and the variable calls
}

// A back end that has its own math needs no libclc.
func ExampleOptions_keepBuiltins() {
	options := spv2nir.Options{Libclc: &spv2nir.Libclc{Path: "none"}, KeepBuiltins: true}
	kernel, err := open("testdata/tour.spv").Compile(context.Background(), "tour", options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(kernel.Imports)
	// Output: [_Z3sinf]
}
