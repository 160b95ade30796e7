package openclc_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/backend/openclc"
	"github.com/spv2nir/spv2nir/nir"
)

func ExampleCompile() {
	module, err := os.ReadFile("../../testdata/saxpy.spv")
	if err != nil {
		log.Fatal(err)
	}
	program, err := spv2nir.Open(module, nir.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	source, err := openclc.Compile(context.Background(), program, nil, openclc.Options{Device: openclc.DeviceFor(nir.Target{})})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(source.Text)
	// Output:
	// // Written by spv2nir, for 64-bit addresses. Build it with -cl-std=CL1.2.
	//
	// // Memory has no types in SPIR-V, so these may all alias each other.
	// typedef float __attribute__((may_alias)) any_float;
	//
	// kernel void saxpy(float a, global any_float *restrict x, global any_float *y)
	// {
	// 	ulong v1 = get_global_id(0);
	// 	global any_float *v2 = &y[(long)v1];
	// 	*v2 = fma(a, x[(long)v1], *v2);
	// }
}
