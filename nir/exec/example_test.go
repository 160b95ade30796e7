package exec_test

import (
	"context"
	"fmt"
	"log"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
)

const squares = `nir 1
decl_var kernel_input ptr<global> out
entry squares { arg out }
impl squares () {
	64x3 %ids = load_global_invocation_id
	%id = mov %ids.x
	%square = imul %id, %id
	%byte = u2u8 %square
	%arg = deref_var out
	%address = load_deref %arg
	%out = deref_cast %address (global char)
	%mine = deref_ptr_as_array %out[%id]
	store_deref %mine, %byte
}`

func Example() {
	ctx := context.Background()
	shader, err := nir.ParseText([]byte(squares), nir.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	kernel, err := exec.Load(ctx, shader, "squares", exec.Options{})
	if err != nil {
		log.Fatal(err)
	}

	out := make(exec.Buffer, 5)
	_, err = kernel.Run(ctx, exec.Launch{Global: []uint64{5}, Args: []exec.Arg{out}})
	fmt.Printf("%d %v\n", out, err)

	_, err = kernel.Run(ctx, exec.Launch{Global: []uint64{6}, Args: []exec.Arg{out}})
	fmt.Println(err)
	// Output:
	// [0 1 4 9 16] <nil>
	// kernel "squares", work-item (5): a write of 1 byte at offset 5 is outside argument 0 "out", which has 5 bytes
}

// Two launches fill the halves of one allocation.
func ExampleDevice() {
	ctx := context.Background()
	shader, err := nir.ParseText([]byte(squares), nir.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	kernel, err := exec.Load(ctx, shader, "squares", exec.Options{})
	if err != nil {
		log.Fatal(err)
	}

	var device exec.Device
	memory, err := device.Map("the results", make([]byte, 8))
	if err != nil {
		log.Fatal(err)
	}
	for _, half := range []exec.Arg{memory, exec.Pointer(memory.Address() + 4)} {
		_, err := kernel.Run(ctx, exec.Launch{Device: &device, Global: []uint64{4}, Args: []exec.Arg{half}})
		if err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%d\n", memory.Bytes())
	device.Unmap(memory)
	// Output: [0 1 4 9 0 1 4 9]
}
