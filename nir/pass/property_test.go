package pass_test

import (
	"bytes"
	"encoding/binary"
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/spv2nir/spv2nir/internal/randir"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/nir/pass"
)

var seedScale = flag.Uint64("seed-scale", 1, "multiply the number of random programs by this")

var optimizations = []string{
	"inline", "remove-unused", "optimize", "split-copies", "split-vars", "vars-to-ssa", "derefs",
	"copy-prop", "constant-fold", "algebraic", "cse", "dce", "clean-cfg",
}

// randomPrograms make kernels that take an input and an output buffer. Besides the general ones
// there are two kinds that meet the rare cases of some passes often.
var randomPrograms = []struct {
	name  string
	seeds uint64
	make  func(seed uint64) *nir.Shader
}{
	{"general", 40, func(seed uint64) *nir.Shader {
		o := randir.Options{Blocks: 2 + int(seed%24), Statements: 1 + int(seed%5), PointerBits: 32 << (seed % 2), Reducible: seed%3 == 0}
		return randir.Kernel(seed, o)
	}},
	{"expressions", 16, expressionKernel},
	{"type-punning", 40, punningKernel},
}

// TestPassesKeepResults tries each pass alone, then all in a random order, so that each also meets what the others leave.
func TestPassesKeepResults(t *testing.T) {
	for _, programs := range randomPrograms {
		t.Run(programs.name, func(t *testing.T) {
			for seed := range programs.seeds * *seedScale {
				want := outputOf(t, programs.make(seed))
				check := func(s *nir.Shader, name string) {
					if err := apply(t.Context(), s, pass.Options{Validate: true}, name); err != nil {
						t.Fatalf("seed %d: %v", seed, err)
					}
					if !bytes.Equal(outputOf(t, s), want) {
						t.Fatalf("seed %d: the output differs after %s", seed, name)
					}
				}
				check(programs.make(seed), "lower")
				for _, name := range optimizations {
					check(programs.make(seed), name)
				}
				s := programs.make(seed)
				for _, i := range rand.New(rand.NewPCG(seed, 1)).Perm(len(optimizations)) {
					if optimizations[i] != "optimize" {
						check(s, optimizations[i])
					}
				}
			}
		})
	}
}

const (
	testItems     = 8
	testItemBytes = 512
)

// edgeWords are halves of integers and floats at which rules tend to be wrong.
var edgeWords = []uint32{0, 0, 1, 2, 31, 0x80, 0x8000, 0x7c00, 0x7fffffff, 0x80000000, 0x80000001, 0xffffffff, 0x7f800000, 0x7ff00000, 0x3f800000}

func outputOf(t *testing.T, s *nir.Shader) []byte {
	t.Helper()
	r := rand.New(rand.NewPCG(1, 2))
	var in []byte
	for range testItems * testItemBytes / 4 {
		in = binary.LittleEndian.AppendUint32(in, oneOf(r, r.Uint32(), oneOf(r, edgeWords...)))
	}
	out := make([]byte, len(in))
	k, err := exec.Load(t.Context(), s, "", exec.Options{})
	if err == nil {
		_, err = k.Run(t.Context(), exec.Launch{Global: []uint64{testItems}, Args: []exec.Arg{exec.Buffer(in), exec.Buffer(out)}, Jobs: 1})
	}
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// A testKernel is being built, with pointers to the work-item's own part of each buffer.
type testKernel struct {
	*nir.Builder
	*rand.Rand
	entry   *nir.Entry
	in, out nir.Value
}

func newTestKernel(seed uint64) *testKernel {
	f := nir.NewFunc("main", 64)
	k := &testKernel{Builder: nir.AtEnd(f.NewBlock()), Rand: rand.New(rand.NewPCG(seed, 0)), entry: &nir.Entry{Name: "main", Func: f}}
	for i, part := range []*nir.Value{&k.in, &k.out} {
		arg := &nir.Variable{Type: nir.PointerType(nir.ModeGlobal, 64), Mode: nir.ModeKernelInput, Offset: int64(8 * i), Placed: true}
		k.entry.Args = append(k.entry.Args, nir.Arg{Var: arg})
		parts := k.DerefCast(k.Load(k.DerefVar(arg)), nir.ModeGlobal, nir.ArrayType(nir.IntType(8), testItemBytes, 0))
		*part = k.DerefPtrAsArray(parts, k.LoadGlobalID(64).Lane(0))
	}
	return k
}

func (k *testKernel) finish() *nir.Shader {
	k.Return()
	s := &nir.Shader{PointerBits: 64, Entries: []*nir.Entry{k.entry}}
	s.Collect()
	return s
}

// at points to a t that lies offset bytes past p.
func (k *testKernel) at(p nir.Value, offset int, t *nir.Type) nir.Value {
	return k.DerefCast(k.DerefPtrAsArray(k.DerefCast(p, p.Mode(), nir.IntType(8)), k.Imm32(offset)), p.Mode(), t)
}

// expressionKernel stores small trees of the ops that have rules, over few inputs and telling constants.
func expressionKernel(seed uint64) *nir.Shader {
	k := newTestKernel(seed)
	for i := range testItemBytes / 8 {
		bits := oneOf(k.Rand, 16, 32, 64)
		x := k.integer(bits, 3)
		if i%3 == 0 {
			x = k.float(bits, 3)
			x = k.BCSel(k.FNeU(x, x), k.Imm(bits, -1), x) // any NaN will do
		}
		k.Store(k.at(k.out, 8*i, nir.IntType(bits)), x)
	}
	s := k.finish()
	s.FlushDenormals = seed%2 == 0
	return s
}

func (k *testKernel) input(bits int) nir.Value {
	return k.Load(k.at(k.in, 8*k.IntN(4), nir.IntType(bits)))
}

func (k *testKernel) integer(bits, depth int) nir.Value {
	if bits == 1 {
		return k.truth(depth)
	}
	if depth <= 0 || k.IntN(4) == 0 {
		return oneOf(k.Rand, k.input(bits), k.Imm(bits, oneOf[int64](k.Rand, 0, 1, -1, 2, 7, 31, 32, 63, 255, 1<<(bits-1))))
	}
	x := k.integer(bits, depth-1)
	switch k.IntN(8) {
	case 0:
		return k.ALU(oneOf(k.Rand, nir.INot, nir.INeg), x)
	case 1:
		return k.ALU(oneOf(k.Rand, nir.IShl, nir.IShr, nir.UShr, nir.URol), x, k.integer(32, depth-2))
	case 2:
		from := k.integer(oneOf(k.Rand, 8, 16, 32, 64), depth)
		return k.Convert(oneOf(k.Rand, nir.I2I, nir.U2U), from, bits, oneOf(k.Rand, 0, 0, nir.Saturate))
	case 3:
		return oneOf(k.Rand, k.B2I(k.truth(depth-1), bits), k.BCSel(k.truth(depth-1), x, k.integer(bits, depth-2)))
	case 4:
		return k.Bitcast(k.Bitcast(x, bits/min(2, bits/8)), bits)
	}
	op := oneOf(k.Rand, nir.IAdd, nir.ISub, nir.IMul, nir.IDiv, nir.UDiv, nir.UMod, nir.IAnd, nir.IOr, nir.IXor, nir.IMin, nir.UMax)
	return k.ALU(op, x, k.partner(x, func() nir.Value { return k.integer(bits, depth-2) }))
}

// partner returns a second operand, which at times is x or one of its sources.
func (k *testKernel) partner(x nir.Value, other func() nir.Value) nir.Value {
	switch y := x; {
	case k.IntN(4) > 0:
		return other()
	case x.Op().IsALU() && x.Op() != nir.Vec && k.IntN(2) == 0:
		if y = x.Src(k.IntN(x.NumSrcs())); y.Shape() == x.Shape() {
			return y
		}
	}
	return x
}

func (k *testKernel) truth(depth int) nir.Value {
	bits := oneOf(k.Rand, 16, 32, 64)
	switch kind := k.IntN(6); {
	case kind == 0:
		return k.ImmBool(k.IntN(2) == 0)
	case kind == 1:
		return k.INot(k.truth(depth))
	case kind == 2:
		return k.ALU(oneOf(k.Rand, nir.FEq, nir.FNeU, nir.FLt, nir.FGe), k.float(bits, depth-1), k.float(bits, 0))
	case kind == 3 && depth > 0:
		x := k.truth(depth - 1)
		y := k.partner(x, func() nir.Value { return k.truth(depth - 1) })
		return oneOf(k.Rand, k.BCSel(x, y, k.truth(0)), k.BCSel(x, k.truth(0), y), k.ALU(oneOf(k.Rand, nir.IAnd, nir.IOr, nir.IXor, nir.IEq), x, y))
	}
	x := k.integer(bits, depth-1)
	op := oneOf(k.Rand, nir.IEq, nir.INe, nir.ILt, nir.IGe, nir.ULt, nir.UGe)
	return k.ALU(op, x, k.partner(x, func() nir.Value { return k.integer(bits, 0) }))
}

func (k *testKernel) float(bits, depth int) nir.Value {
	if depth <= 0 || k.IntN(4) == 0 {
		return oneOf(k.Rand, k.input(bits), k.ImmFloat(bits, oneOf(k.Rand, 0, math.Copysign(0, -1), 1, -1, 3, 4, 0x1p-14, 0x1p127)))
	}
	x := k.float(bits, depth-1)
	y := k.partner(x, func() nir.Value { return k.float(bits, depth-2) })
	switch k.IntN(6) {
	case 0:
		return k.ALU(oneOf(k.Rand, nir.FNeg, nir.FAbs), x)
	case 1:
		return k.F2F(k.F2F(x, oneOf(k.Rand, 16, 32, 64)), bits)
	case 2:
		return k.FFma(x, y, k.float(bits, 0))
	}
	return k.ALU(oneOf(k.Rand, nir.FAdd, nir.FSub, nir.FMul, nir.FDiv), x, y)
}

// punningKernel reads, writes and copies parts of two variables as if they had any type, some of it under conditions.
func punningKernel(seed uint64) *nir.Shader {
	k := newTestKernel(seed)
	types := []*nir.Type{
		nir.StructType("", []nir.Field{{Type: nir.IntType(8)}, {Type: nir.VectorType(nir.IntType(32), 3)}}, false),
		nir.ArrayType(nir.IntType(64), 4, 0), nir.VectorType(nir.IntType(16), 16),
	}
	const size = 32
	table := &nir.Variable{Type: types[1], Mode: nir.ModeConstant, Init: &nir.Constant{Bytes: []byte("shorter than the variable")}}
	var objects []nir.Value
	for i := range 2 {
		object := k.DerefVar(k.Func().NewLocal("", oneOf(k.Rand, types...)))
		k.Copy(object, k.at(k.in, size*i, object.Type()))
		objects = append(objects, object)
	}
	place := func(object nir.Value, t *nir.Type) nir.Value {
		if k.IntN(3) == 0 {
			object = k.DerefConvert(object, nir.ModeGeneric)
		}
		lane := t.Shape().Bits() / 8
		return k.at(object, lane*k.IntN((size-lane*t.Shape().Lanes())/lane+1), t)
	}
	step := func() nir.Value {
		i := k.IntN(2)
		t := nir.VectorType(nir.IntType(oneOf(k.Rand, 8, 16, 32, 64)), oneOf(k.Rand, 1, 1, 2, 3, 4))
		dst, src := place(objects[i], t), place(oneOf(k.Rand, objects[1-i], objects[1-i], k.DerefVar(table)), t)
		if k.IntN(2) == 0 {
			return k.StoreDeref(dst, k.INot(k.LoadDeref(src, 0, 1)), 0, 1)
		}
		return k.MemcpyDeref(dst, src, k.ImmAddress(k.Int64N(int64(t.Shape().Bits()/8*t.Shape().Lanes())+1)), 0, 1, 0, 1)
	}
	for range 1 + k.IntN(8) {
		if k.IntN(3) == 0 {
			k.If(k.ILt(k.input(8), k.Imm(8, 0)), step, nil)
		} else {
			step()
		}
	}
	for i, object := range objects {
		k.Copy(k.at(k.out, size*i, object.Type()), object)
	}
	return k.finish()
}
