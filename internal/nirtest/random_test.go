package nirtest_test

import (
	"bytes"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
)

func TestKernelsAreValid(t *testing.T) {
	for seed := range uint64(300) {
		o := nirtest.RandomOptions{Blocks: 1 + int(seed%30), PointerBits: 32 << (seed % 2), NoLocals: seed%7 == 0, NoCalls: seed%5 == 0}
		if err := nirtest.RandomKernel(seed, o).Validate(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestSeedDecides(t *testing.T) {
	text := func(seed uint64) string { return nirtest.RandomKernel(seed, nirtest.RandomOptions{}).String() }
	if first := text(1); first != text(1) || first == text(2) {
		t.Error("the kernel does not follow from the seed")
	}
}

// TestOutputShowsFaults checks that kernels are worth running: most notice a wrong op.
func TestOutputShowsFaults(t *testing.T) {
	const kernels = 100
	noticed := 0
	for seed := range uint64(kernels) {
		s := nirtest.RandomKernel(seed, nirtest.RandomOptions{Statements: 10})
		want := nirtest.RunRandom(t, s)
		for _, f := range s.Funcs {
			nir.Lower(f, nir.I2I, func(b *nir.Builder, v nir.Value) nir.Value {
				if v.Bits() < 64 { // 64 bits may be an index
					return b.U2U(v.Src(0), v.Bits())
				}
				return v
			})
		}
		if !bytes.Equal(nirtest.RunRandom(t, s), want) {
			noticed++
		}
	}
	if noticed < kernels/2 {
		t.Errorf("only %d of %d kernels notice that signs are not extended", noticed, kernels)
	}
}
