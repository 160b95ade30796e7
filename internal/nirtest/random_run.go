package nirtest

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
)

// RunRandom validates a [RandomKernel], or what passes have made of one, runs it for a few work-items on a
// fixed input, and returns its output.
func RunRandom(tb testing.TB, s *nir.Shader) []byte {
	tb.Helper()
	if err := s.Validate(); err != nil {
		tb.Fatal(err)
	}
	k, err := exec.Load(tb.Context(), s, "main", exec.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	out := make([]byte, workItems*itemBytes)
	launch := exec.Launch{
		Global: []uint64{workItems}, Local: []uint64{workItems}, Jobs: 1,
		Args: []exec.Arg{exec.Buffer(RandomInput()), exec.Buffer(out)},
	}
	if _, err := k.Run(tb.Context(), launch); err != nil {
		tb.Fatal(err)
	}
	return out
}

// RandomInput returns the first buffer that [RunRandom] gives a kernel.
func RandomInput() (data []byte) {
	g := generator{Rand: rand.New(rand.NewPCG(0, 0))}
	for len(data) < workItems*itemBytes {
		if g.oneIn(2) {
			data = binary.LittleEndian.AppendUint64(data, g.Uint64())
		} else {
			data = binary.LittleEndian.AppendUint64(data, g.pattern(64))
		}
	}
	return data
}

// CheckRandom fails the test unless transform keeps the output of the kernel that the seed gives.
func CheckRandom(tb testing.TB, seed uint64, o RandomOptions, transform func(*nir.Shader)) {
	tb.Helper()
	failed := true // stays so if the test ends on the way
	defer func() {
		if failed {
			tb.Logf("that was the kernel of seed %d with %+v", seed, o)
		}
	}()
	s := RandomKernel(seed, o)
	want := RunRandom(tb, s)
	transform(s)
	if !bytes.Equal(RunRandom(tb, s), want) {
		tb.Fatal("the output has changed")
	}
	failed = false
}
