package exec_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
)

// The kernel in_place sets the second texel to the first plus one, and the first to twice that.
func ExampleImage() {
	ctx := context.Background()
	data, err := os.ReadFile("../../testdata/images/opencl.spv")
	if err != nil {
		log.Fatal(err)
	}
	module, err := vtn.Open(data, nir.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	shader, err := module.Translate(ctx, vtn.Options{Entry: "in_place"})
	if err != nil {
		log.Fatal(err)
	}
	kernel, err := exec.Load(ctx, shader, "", exec.Options{})
	if err != nil {
		log.Fatal(err)
	}

	image := exec.Image{Dim: "2d", Extent: [3]uint64{2, 1, 1}, Order: "R", Channel: "SIGNED_INT8", Data: []byte{99, 0}}
	if _, err := kernel.Run(ctx, exec.Launch{Args: []exec.Arg{image}}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d\n", image.Data) // 200 does not fit, and saturates
	// Output: [127 100]
}
