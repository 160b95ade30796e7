package conform

import (
	"bytes"
	"context"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/printf"
)

// An Executor runs a kernel and returns what it printed. It may be given the same kernel again.
type Executor func(ctx context.Context, k *spv2nir.Kernel, l Launch) (printed []byte, err error)

// A Launch is one run of a kernel, over one dimension.
type Launch struct {
	// Items is the number of work-items, a multiple of GroupSize.
	Items, GroupSize int
	// Buffers holds the arguments: little-endian global or constant memory, which the kernel
	// changes in place. A device must align each to 128 bytes.
	Buffers [][]byte
}

// Interpret is the [Executor] that runs on the CPU, with package exec. It never lets the executor
// supply a function that the kernel lacks.
func Interpret(ctx context.Context, k *spv2nir.Kernel, l Launch) ([]byte, error) {
	loaded, err := exec.Load(ctx, k.Shader, k.Name, exec.Options{})
	if err != nil {
		return nil, err
	}
	args := make([]exec.Arg, len(l.Buffers))
	for i, b := range l.Buffers {
		args[i] = exec.Buffer(b)
	}
	result, err := loaded.Run(ctx, exec.Launch{
		Global: []uint64{uint64(l.Items)}, Local: []uint64{uint64(l.GroupSize)}, Args: args, Jobs: 1,
	})
	if err != nil || result.Printf == nil {
		return nil, err
	}
	var text bytes.Buffer
	err = printf.Decode(&text, result.Printf, k.Shader.Printfs)
	return text.Bytes(), err
}
