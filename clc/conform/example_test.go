package conform_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"log"
	"math/bits"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/clc/conform"
	"github.com/spv2nir/spv2nir/nir"
)

func ExampleRun() {
	report, err := conform.Run(context.Background(), conform.Options{Names: []string{"round", "u_hadd.uint*"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
	// Output: 24 passed, 0 failed, 0 skipped
}

// A driver puts its own pass after the pipeline. This one splits a fused multiply-add, which is wrong.
func ExampleRun_pass() {
	splitFMA := func(s *nir.Shader) error {
		for _, f := range s.Funcs {
			nir.Lower(f, nir.FFma, func(b *nir.Builder, v nir.Value) nir.Value {
				return b.FAdd(b.FMul(v.Src(0), v.Src(1)), v.Src(2))
			})
		}
		return nil
	}
	report, err := conform.Run(context.Background(), conform.Options{Names: []string{"fma.float", "mad.float"}, Transform: splitFMA})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range report.Results {
		fmt.Println(r.Name, r.Status)
	}
	// Output:
	// fma.float failed
	// mad.float passed
}

// A driver runs the kernels on its own device. This device knows just one of them.
func ExampleRun_executor() {
	device := func(_ context.Context, _ *spv2nir.Kernel, l conform.Launch) (printed []byte, err error) {
		in, out := l.Buffers[0], l.Buffers[1]
		for item := range l.Items {
			x := binary.LittleEndian.Uint32(in[4*item:])
			binary.LittleEndian.PutUint32(out[4*item:], uint32(bits.OnesCount32(x)))
		}
		return nil, nil
	}
	report, err := conform.Run(context.Background(), conform.Options{Names: []string{"popcount.uint"}, Execute: device})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
	// Output: 1 passed, 0 failed, 0 skipped
}
