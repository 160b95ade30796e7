package pass_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
)

// manyKernels is large enough to be shared among four workers.
func manyKernels(t *testing.T) *nir.Shader {
	var shaders []*nir.Shader
	for seed, size := uint64(0), 0; size < 20_000; seed++ {
		s := nirtest.RandomKernel(seed, nirtest.RandomOptions{Blocks: 12, Statements: 2, PointerBits: 64, Reducible: true})
		s.Entries[0].Name = fmt.Sprint("k", seed)
		shaders = append(shaders, s)
		size += s.Entries[0].Func.ValueBound()
	}
	all, err := pass.Link(shaders...)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestConcurrentWorkersGiveOneResult(t *testing.T) {
	compiled := func(o pass.Options) (text string, passes []string) {
		o.Timed = func(name string, _ time.Duration) { passes = append(passes, name) }
		s := manyKernels(t)
		if err := apply(t.Context(), s, o, "gpu"); err != nil {
			t.Fatal(err)
		}
		return s.String(), passes
	}
	want, wantPasses := compiled(pass.Options{Jobs: 1, After: func(string, *nir.Shader) {}}) // one pass at a time
	for _, jobs := range []int{1, 4} {
		got, passes := compiled(pass.Options{Jobs: jobs})
		if got != want {
			t.Errorf("%d workers give another result", jobs)
		}
		if !slices.Equal(passes, wantPasses) {
			t.Errorf("%d workers have timed %v; want %v", jobs, passes, wantPasses)
		}
	}
}

// Within one run the optimizer skips what it has tried. That must not hide what other passes have changed.
func TestOptimizerNoticesEachChange(t *testing.T) {
	editors := []string{"thread-jumps", "rotate-loops", "unroll", "reuse-loads", "explicit-io", "scalarize", "lower-int64", "lower-small-bits"}
	for _, programs := range randomPrograms {
		for seed := range min(programs.seeds, 12) {
			r := rand.New(rand.NewPCG(seed, 4))
			names := []string{"inline", "remove-unused", "optimize", oneOf(r, editors...), "optimize", oneOf(r, editors...), "optimize"}
			together, apart := programs.make(seed), programs.make(seed)
			err := pass.Run(t.Context(), together, pass.Options{}, names...)
			for i := 0; i < len(names) && err == nil; i++ {
				err = pass.Run(t.Context(), apart, pass.Options{}, names[i])
			}
			if err != nil {
				t.Fatal(err)
			}
			if together.String() != apart.String() {
				t.Errorf("%s, seed %d: %v give another result in one run", programs.name, seed, names)
			}
		}
	}
}
