package pass_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/nir/pass"
)

var seedScale = flag.Uint64("seed-scale", 1, "multiply the number of random programs by this")

// randomPrograms make kernels that take an input and an output buffer. Besides the general ones
// there are kinds that meet the rare cases of some passes often.
var randomPrograms = []struct {
	name  string
	seeds uint64
	make  func(seed uint64) *nir.Shader
}{
	{"general", 30, func(seed uint64) *nir.Shader {
		o := nirtest.RandomOptions{Blocks: 2 + int(seed%24), Statements: 1 + int(seed%5), PointerBits: 32 << (seed % 2), Reducible: seed%3 == 0}
		return nirtest.RandomKernel(seed, o)
	}},
	{"expressions", 32, expressionKernel},
	{"values", 12, valueKernel},
	{"type-punning", 40, punningKernel},
	{"loops", 60, nirtest.RandomLoops},
	{"accesses", 12, nirtest.RandomAccesses},
}

// TestPassesKeepResults tries the pipelines, and then every pass in a random order, so that each
// meets what the others leave. That starts from the program as it is, or as the optimizer leaves it.
func TestPassesKeepResults(t *testing.T) {
	for _, programs := range randomPrograms {
		t.Run(programs.name, func(t *testing.T) {
			for seed := range programs.seeds * *seedScale {
				want := outputOf(t, programs.make(seed))
				check := func(o pass.Options, names ...string) {
					s := programs.make(seed)
					o.Validate = true
					for i, name := range names {
						if err := apply(t.Context(), s, o, name); err != nil {
							t.Fatalf("seed %d, after %v: %v", seed, names[:i], err)
						}
						if got, err := tryOutputOf(t, s, 0); err != nil || !bytes.Equal(got, want) {
							t.Fatalf("seed %d: the output differs after %v (%v)", seed, names[:i+1], err)
						}
					}
				}
				r := rand.New(rand.NewPCG(seed, 1))
				check(pass.Options{}, "lower")
				check(pass.Options{Target: nir.Target{Lower: oneOf(r, 0, 0, nir.LowerSmallBits|nir.LowerInt64)}}, "gpu", "close-loops", "out-of-ssa")
				check(pass.Options{Target: nir.Target{Registers: 8}}, append([]string{oneOf(r, "lower", "lower", "remove-unused")}, shuffledPasses(r)...)...)
			}
		})
	}
}

// shuffledPasses lists all passes in a random order. Those that leave little for others to do mostly come late.
func shuffledPasses(r *rand.Rand) []string {
	names := pass.Names()
	r.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	for i, name := range names {
		if name == "optimize" || name == "explicit-io" || strings.HasPrefix(name, "lower-") {
			later := i + r.IntN(len(names)-i)
			names[i], names[later] = names[later], names[i]
		}
	}
	return names
}

const (
	testItems     = 8
	testItemBytes = 512
)

// edgeWords are halves of integers and floats at which rules tend to be wrong.
var edgeWords = []uint32{0, 0, 1, 2, 31, 0x80, 0x8000, 0x7c00, 0x7fffffff, 0x80000000, 0x80000001, 0xffffffff, 0x7f800000, 0x7ff00000, 0x3f800000}

func outputOf(t *testing.T, s *nir.Shader) []byte {
	t.Helper()
	out, err := tryOutputOf(t, s, 0)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func tryOutputOf(t *testing.T, s *nir.Shader, steps int64) ([]byte, error) {
	r := rand.New(rand.NewPCG(1, 2))
	var in []byte
	for range testItems * testItemBytes / 4 {
		in = binary.LittleEndian.AppendUint32(in, oneOf(r, r.Uint32(), oneOf(r, edgeWords...)))
	}
	out := make([]byte, len(in))
	k, err := exec.Load(t.Context(), s, "", exec.Options{})
	if err == nil {
		args := []exec.Arg{exec.Buffer(in), exec.Buffer(out)}
		_, err = k.Run(t.Context(), exec.Launch{Global: []uint64{testItems}, Args: args, Limits: exec.Limits{Steps: steps}, Jobs: 1})
	}
	return out, err
}

// damage makes some branches of s constant, and with undefine also takes away stores and values.
func damage(s *nir.Shader, r *rand.Rand, undefine bool) {
	for _, f := range s.Funcs {
		for v := range f.Values() {
			switch op, b := v.Op(), nir.Before(v); {
			case r.IntN(3) > 0:
			case op == nir.Branch || op == nir.Switch:
				v.SetSrc(0, b.Const(v.Src(0).Bits(), r.Uint64N(4)))
			case !undefine:
			case op == nir.StoreDeref:
				v.Remove()
			case op.IsALU():
				v.ReplaceWith(b.Undef(v.Shape()))
			}
		}
	}
}

// TestPassesOnDamagedPrograms meets dead cycles, endless loops and undefined values. Where a program
// still has a defined result, that must stay.
func TestPassesOnDamagedPrograms(t *testing.T) {
	compared := 0
	for seed := range 150 * *seedScale {
		r, undefine := rand.New(rand.NewPCG(seed, 2)), seed%2 == 0
		s := nirtest.RandomKernel(seed, nirtest.RandomOptions{Blocks: 4 + int(seed%40), Statements: 1})
		damage(s, r, undefine)
		want, runErr := tryOutputOf(t, s, 10_000)
		for _, name := range []string{oneOf(r, pass.Names()...), oneOf(r, pass.Names()...), oneOf(r, "lower", "gpu")} {
			if err := apply(t.Context(), s, pass.Options{Validate: true}, name); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
		}
		if undefine || errors.Is(runErr, nir.ErrLimit) {
			continue
		}
		compared++
		if runErr != nil || !bytes.Equal(outputOf(t, s), want) {
			t.Fatalf("seed %d: the output differs (%v)", seed, runErr)
		}
	}
	if compared < 20 {
		t.Errorf("only %d programs ended", compared)
	}
}
