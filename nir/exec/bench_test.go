package exec_test

import (
	"testing"

	"github.com/spv2nir/spv2nir/nir/exec"
)

// collatz is a loop of integer arithmetic whose length varies wildly between neighbours.
var collatz = kernel("", `
	%index = u2u32 %gid
	%first = iadd %index, %c2
	goto top
block top:
	32 %x = phi start: %first, top: %next
	32 %n = phi start: %c0, top: %count
	%bit = iand %x, %c1
	%odd = ine %bit, %c0
	%triple = imul %x, %c3
	%up = iadd %triple, %c1
	%down = ushr %x, %c1
	%next = bcsel %odd, %up, %down
	%count = iadd %n, %c1
	%again = ult %c1, %next
	goto_if %again, top, end
block end:
	store_deref %mine, %count`)

// logistic iterates a float map until it falls below a bound, 100 times at most.
var logistic = kernel("", `
	%scale = load_const (0.00001)
	%rate = load_const (3.99)
	%low = load_const (0.011)
	%most = load_const (100)
	%number = u2f32 %gid
	%first = ffma %number, %scale, %low
	goto top
block top:
	32 %x = phi start: %first, top: %next
	32 %n = phi start: %c0, top: %count
	%minus = fneg %x
	%rest = ffma %minus, %x, %x
	%next = fmul %rest, %rate
	%count = iadd %n, %c1
	%above = flt %low, %next
	%early = ult %count, %most
	%again = iand %above, %early
	goto_if %again, top, end
block end:
	store_deref %mine, %count`)

// stream reads, multiplies and adds, and writes.
var stream = kernel("", `
	%x = load_deref %mine
	%half = load_const (0.5)
	%y = ffma %x, %half, %half
	store_deref %mine, %y`)

// histogram counts in local memory, and then once for each group in global memory.
var histogram = kernel("decl_var shared int[8] bins", `
	%bins = deref_var bins
	%which = iand %gid, %p7
	%bin = deref_array %bins[%which]
	%a = deref_atomic (%bin, %c1) (atomic_op=iadd, memory_scope=workgroup)
	barrier (execution_scope=workgroup)
	%collects = ult %id, %c8
	if %collects {
		%count = load_deref %bin
		%total = deref_ptr_as_array %out[%which]
		%b = deref_atomic (%total, %count) (atomic_op=iadd, memory_scope=device)
	}`)

func BenchmarkRun(b *testing.B) {
	const n = 1 << 16
	for _, c := range []struct {
		name  string
		p     program
		local uint64
	}{
		{"collatz", collatz, 256}, {"logistic", logistic, 256}, {"logistic-alone", logistic, 1},
		{"stream", stream, 256}, {"histogram", histogram, 256},
	} {
		b.Run(c.name, func(b *testing.B) {
			k := asWritten.load(b, c.p)
			l := exec.Launch{Global: []uint64{n}, Local: []uint64{c.local}, Args: []exec.Arg{make(exec.Buffer, 4*n)}, Jobs: 1}
			for b.Loop() {
				_, err := k.Run(b.Context(), l)
				must(b, err)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/item")
		})
	}
}

// BenchmarkSetUp is the whole cost of a tiny launch, of which a test suite makes many.
func BenchmarkSetUp(b *testing.B) {
	s, l := asWritten.shader(b, stream), oneGroup(16, make(exec.Buffer, 64))
	b.ReportAllocs()
	for b.Loop() {
		k, err := exec.Load(b.Context(), s, "k", exec.Options{})
		must(b, err)
		_, err = k.Run(b.Context(), l)
		must(b, err)
	}
}
