package pass_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/nir/pass"
)

var (
	derefMemoryPasses = []string{
		"resolve-generic", "constant-locals", "reuse-loads", "dead-stores", "hoist-accesses", "mark-read-only", "share-scratch",
	}
	explicitMemoryPasses = []string{"reuse-loads", "dead-stores", "hoist-accesses", "merge-accesses", "fold-offsets"}
)

// TestMemoryPassesKeepResults runs programs whose two arguments overlap wherever they may. Each pass must change many of them.
func TestMemoryPassesKeepResults(t *testing.T) {
	const seeds = 60
	changes := map[string]int{}
	for seed := range seeds * *seedScale {
		r := rand.New(rand.NewPCG(seed, 4))
		o := pass.Options{Validate: true, Target: randomMemoryTarget(r)}
		want := overlappingOutputOf(t, nirtest.RandomAccesses(seed))
		check := func(s *nir.Shader, names ...string) {
			for _, name := range names {
				before := s.Funcs[0].Revision()
				if err := apply(t.Context(), s, o, name); err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
				if !bytes.Equal(overlappingOutputOf(t, s), want) {
					t.Fatalf("seed %d: the output differs after %s", seed, name)
				}
				if s.Funcs[0].Revision() != before {
					changes[name]++
				}
			}
		}

		s := nirtest.RandomAccesses(seed)
		check(s, oneOf(r, "dce", "optimize"))
		check(s, shuffled(r, derefMemoryPasses)...)
		check(s, "explicit-io", oneOf(r, "dce", "optimize"))
		check(s, shuffled(r, explicitMemoryPasses)...)
		check(s, "legalize-accesses")
		checkAccessesAreLegal(t, seed, s, &o.Target.Memory)

		s = nirtest.RandomAccesses(seed)
		check(s, "gpu")
		checkAccessesAreLegal(t, seed, s, &o.Target.Memory)
	}
	for _, name := range slices.Concat(derefMemoryPasses, explicitMemoryPasses, []string{"legalize-accesses"}) {
		if changes[name] < seeds/15 {
			t.Errorf("%s has changed only %d programs", name, changes[name])
		}
	}
}

func shuffled(r *rand.Rand, names []string) []string {
	names = slices.Clone(names)
	r.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names
}

func randomMemoryTarget(r *rand.Rand) nir.Target {
	limits := func() nir.AccessLimits {
		if r.IntN(3) == 0 {
			return nir.AccessLimits{}
		}
		return nir.AccessLimits{
			MaxBytes: oneOf[uint8](r, 0, 4, 8, 16, 32), Align: oneOf[uint8](r, 0, 4, 16), PowerOfTwo: r.IntN(2) == 0, Words: r.IntN(3) == 0,
			MinOffset: oneOf[int32](r, 0, -8), MaxOffset: oneOf[int32](r, 0, 15, 4095), NoOffset: r.IntN(6) == 0, NoWrap: r.IntN(4) == 0,
		}
	}
	return nir.Target{
		Memory: nir.MemoryLimits{Global: limits(), Constant: limits(), Shared: limits(), Scratch: limits(), Input: limits()},
		Lower:  oneOf(r, 0, 0, 0, nir.LowerInt64|nir.LowerSmallBits|nir.LowerWideVectors),
	}
}

func checkAccessesAreLegal(t *testing.T, seed uint64, s *nir.Shader, memory *nir.MemoryLimits) {
	t.Helper()
	for v := range s.Funcs[0].Values() {
		op, shape := v.Op(), v.Shape()
		if i, ok := op.StoredSrc(); ok {
			shape = v.Src(i).Shape()
		}
		if limits := memory.Of(op); !limits.TakesOffset(int64(v.Offset())) || (op.IsLoad() || op.IsStore()) && !limits.Takes(shape, v.Align()) {
			t.Fatalf("seed %d: a %s of %s with align=%d and offset=%d is outside %+v", seed, op, shape, v.Align(), v.Offset(), *limits)
		}
	}
}

// overlappingOutputOf gives both arguments one buffer, unless they are restrict.
func overlappingOutputOf(t *testing.T, s *nir.Shader) []byte {
	t.Helper()
	memory := make([]byte, 2*testItems*testItemBytes)
	if _, err := rand.NewChaCha8([32]byte{}).Read(memory); err != nil {
		t.Fatal(err)
	}
	in, out := memory[:len(memory)/2], memory[len(memory)/2:]
	if s.Entries[0].Args[0].Var.Access&nir.AccessRestrict == 0 {
		out = in
	}
	k, err := exec.Load(t.Context(), s, "", exec.Options{})
	if err == nil {
		_, err = k.Run(t.Context(), exec.Launch{Global: []uint64{testItems}, Args: []exec.Arg{exec.Buffer(in), exec.Buffer(out)}, Jobs: 1})
	}
	if err != nil {
		t.Fatal(err)
	}
	return memory
}
