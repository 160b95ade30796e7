package randir_test

import (
	"testing"

	"github.com/spv2nir/spv2nir/internal/randir"
)

func TestKernelsAreValid(t *testing.T) {
	for seed := range uint64(300) {
		o := randir.Options{Blocks: 1 + int(seed%30), PointerBits: 32 << (seed % 2), NoLocals: seed%7 == 0, NoCalls: seed%5 == 0}
		if err := randir.Kernel(seed, o).Validate(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestSeedDecides(t *testing.T) {
	text := func(seed uint64) string { return randir.Kernel(seed, randir.Options{}).String() }
	if first := text(1); first != text(1) || first == text(2) {
		t.Error("the kernel does not follow from the seed")
	}
}
