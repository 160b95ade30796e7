package printf

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/testenv"
)

// A sample is a scalar conversion and the bits of its argument.
type sample struct {
	format string
	bits   uint64
}

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

func randomSamples(seed uint64, n int) []sample {
	r := rand.New(rand.NewPCG(seed, 0))
	samples := make([]sample, n)
	for i := range samples {
		format := "%"
		for range r.IntN(4) {
			format += pick(r, "-", "+", " ", "#", "0")
		}
		format += pick(r, "", "", "1", "7", "24") + pick(r, "", "", ".", ".0", ".1", ".2", ".5", ".12", ".13", ".20")
		if r.IntN(3) == 0 {
			format += pick(r, "", "h", "hh", "l") + pick(r, "d", "i", "o", "u", "x", "X")
			samples[i] = sample{format, pick(r, 0, 1, 300, 1<<31, 1<<63, math.MaxUint64, r.Uint64(), r.Uint64()>>50)}
			continue
		}
		x := pick(r, 0, 0.5, 1, 1.5, 2.5, 9.996, 100000, 1e6, 0.0001, 0.00001, 0x1.8p-1060, 0x1.ffp0, 0x1.08p3, 0x1.18p3,
			math.Inf(1), math.NaN(), r.Float64(), r.ExpFloat64()*1e4, math.Ldexp(r.Float64(), r.IntN(200)-100))
		samples[i] = sample{format + pick(r, "f", "F", "e", "E", "g", "G", "a", "A"), math.Float64bits(x) | r.Uint64()&(1<<63)}
	}
	return samples
}

func (s sample) isFloat() bool { return strings.ContainsAny(s.format, "fFeEgGaA") }

func (s sample) check(t *testing.T, want string) {
	t.Helper()
	size := 4
	if s.isFloat() || strings.Contains(s.format, "l") {
		size = 8
	}
	if got, err := decodeCall(s.format, lanes(size, s.bits)); got != want || err != nil {
		t.Errorf("%q of %#x = %q, %v; C prints %q", s.format, s.bits, got, err, want)
	}
}

// printInC returns what the C library prints for each sample.
func printInC(t *testing.T, samples []sample) []string {
	t.Helper()
	dir := t.TempDir()
	program := filepath.Join(dir, "print")
	if out, err := exec.Command(testenv.Tool(t, "gcc", "gcc"), "-w", "-o", program, "testdata/print.c").CombinedOutput(); err != nil {
		t.Fatalf("gcc: %v\n%s", err, out)
	}
	var input bytes.Buffer
	for _, s := range samples {
		fmt.Fprintf(&input, "%x|%s\n", s.bits, s.format)
	}
	run := exec.Command(program)
	run.Stdin = &input
	out, err := run.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(out), "\n")
}

func TestAgainstC(t *testing.T) {
	testenv.File(t, "/usr/include/gnu-versions.h", "libc6-dev") // other C libraries choose otherwise
	samples := randomSamples(1, 50000)
	for i, want := range printInC(t, samples)[:len(samples)] {
		samples[i].check(t, want)
	}
}

// The file holds glibc's output, so that the comparison runs where there is no C compiler.
func TestAgainstRecordedC(t *testing.T) {
	const path = "testdata/glibc.txt"
	if testenv.Update() {
		var text bytes.Buffer
		samples := randomSamples(2, 600)
		for i, want := range printInC(t, samples)[:len(samples)] {
			fmt.Fprintf(&text, "%x|%s|%s|\n", samples[i].bits, samples[i].format, want)
		}
		if err := os.WriteFile(path, text.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for line := range strings.Lines(string(testenv.Read(t, path))) {
		fields := strings.Split(line, "|")
		bits, err := strconv.ParseUint(fields[0], 16, 64)
		if err != nil {
			t.Fatal(err)
		}
		sample{fields[1], bits}.check(t, fields[2])
	}
}
