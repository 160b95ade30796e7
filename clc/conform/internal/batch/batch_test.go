package batch

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
)

func isNaN(x uint32) bool { return x&0x7fffffff > 0x7f800000 }

func TestKernelsAgreeWithALU(t *testing.T) {
	if wordSize == nil {
		t.Skip("there are no kernels for this processor")
	}
	edges := []uint32{0, 1, 31, 32, 0x007fffff, 0x00800000, 0x3f000000, 0x3fc00000, 0x40200000, 0x4f000000, 0x7f7fffff, 0x7f800000, 0x7fc00000}
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() uint32 {
		if random.IntN(2) == 0 {
			return edges[random.IntN(len(edges))] | uint32(random.IntN(2))<<31
		}
		return random.Uint32()
	}
	for _, table := range []map[nir.Op]kernel{anySize, wordSize} {
		for op, run := range table {
			const n = 4096
			var got [n]uint32
			var srcs [3][n]uint32
			for i := range n {
				for k := range srcs {
					srcs[k][i] = draw()
				}
				if op == nir.BCSel {
					srcs[0][i] &= 1
				}
			}
			run(&operands{&got[0], [3]*uint32{&srcs[0][0], &srcs[1][0], &srcs[2][0]}, [3]int{chunkBytes, chunkBytes, chunkBytes}, n, false})
			f := alu.New(op, 32, 32, 0, false)
			for i := range n {
				want := uint32(f.Eval(uint64(srcs[0][i]), uint64(srcs[1][i]), uint64(srcs[2][i])))
				if got[i] != want && (op.ResultClass() != nir.ClassFloat || !isNaN(got[i]) || !isNaN(want)) {
					t.Errorf("%s of %#x, %#x, %#x is %#x, not %#x", op, srcs[0][i], srcs[1][i], srcs[2][i], got[i], want)
					break
				}
			}
		}
	}
}

func TestGreatestError(t *testing.T) {
	got, want := make(Column, 2*chunk), make([]float64, 2*chunk)
	Cubic(want, &[4]float64{1, 2, 0, 1}, 3)
	for i := range got {
		x := float64(3 + i)
		if want[i] != 1+2*x+x*x*x {
			t.Fatalf("the cubic is %v at %v", want[i], x)
		}
		got[i] = math.Float32bits(float32(want[i]))
	}
	got[21] -= 3
	if e := GreatestError(got, want, 0x1p-149); e != 3 && (vectorError != nil || !math.IsInf(e, 1)) {
		t.Errorf("the error is %v, not 3", e)
	}
	for _, special := range []float64{0, math.NaN(), math.Inf(-1)} {
		want[6] = special
		got[6] = math.Float32bits(float32(special))
		if e := GreatestError(got, want, 0x1p-149); !math.IsInf(e, 1) {
			t.Errorf("with a wanted %v, the error is %v", special, e)
		}
	}
}

func kernelOf(t *testing.T, body string) *nir.Shader {
	t.Helper()
	return nirtest.Parse(t, `nir 2
		decl_var kernel_input ptr<global> in (offset=0)
		decl_var kernel_input ptr<global> out (offset=8)
		entry k {
			arg in
			arg out
		}
		impl k () {
		block start:
			64x3 %id = load_global_invocation_id
			%i = mov %id.x
			%in = deref_var in
			%p = load_deref %in
			%first = deref_cast %p (global int)
			%own = deref_ptr_as_array &%first[%i]
			%x = load_deref %own
			`+body+`
			%out = deref_var out
			%q = load_deref %out
			%results = deref_cast %q (global int)
			%result = deref_ptr_as_array &%results[%i]
			store_deref %result, %y
			return
		}`)
}

// Each work-item leaves the loop at another turn, and its phis swap their values.
func TestDivergentLoop(t *testing.T) {
	p, err := Compile(kernelOf(t, `
			32 %zero = load_const (0)
			32 %one = load_const (1)
			goto head
		block head:
			32 %y = phi start: %zero, body: %next
			32 %next = phi start: %one, body: %sum
			32 %n = phi start: %x, body: %fewer
			%done = ieq %n, %zero
			goto_if %done, end, body
		block body:
			%sum = iadd %y, %next
			%fewer = isub %n, %one
			goto head
		block end:`), 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, n := range []int{1, 21, 32} {
		results, err := p.NewMachine().RunRange(0, 1, n)
		if err != nil {
			t.Fatal(err)
		}
		want, next := uint32(0), uint32(1)
		for i := range n {
			if got := results[0].At(i); got != want {
				t.Errorf("Fibonacci's number %d is %d, not %d", i, got, want)
			}
			want, next = next, want+next
		}
	}
}

func TestRefusesOtherMemory(t *testing.T) {
	if _, err := Compile(kernelOf(t, "%y = load_local_invocation_index"), 1); !errors.Is(err, ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func TestOneLaneThatDiffersIsNotUniform(t *testing.T) {
	p, err := Compile(kernelOf(t, "32 %odd = load_const (777)\n%is = ieq %x, %odd\n%y = b2i32 %is"), 1)
	if err != nil {
		t.Fatal(err)
	}
	m := p.NewMachine()
	for lane := range 2 * chunk {
		results, err := m.RunRange(777-uint32(lane), 1, 2*chunk)
		if err != nil || len(results[0]) == 1 || results[0][lane] != 1 {
			t.Fatalf("lane %d: got %v, %v", lane, results, err)
		}
	}
}

func TestFlushing(t *testing.T) {
	s := kernelOf(t, "32 %half = load_const (0.5)\n%y = fmul %x, %half")
	s.FlushDenormals = true
	p, err := Compile(s, 1)
	if err != nil {
		t.Fatal(err)
	}
	results, err := p.NewMachine().Run([]uint32{0x807fffff, 0x00ffff00, 0x01000000})
	if want := (Column{0x80000000, 0, 0x00800000}); err != nil || !slices.Equal(results[0], want) {
		t.Errorf("got %#x, %v", results, err)
	}
}
